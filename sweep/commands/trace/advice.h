/* A program's run time under each plan, predicted from its calls and from their races. It is
 * derived from the stored rows alone. */
#ifndef TRACE_ADVICE_H
#define TRACE_ADVICE_H

#include "commands/trace/problems.h"
#include "model/machine.h"
#include "model/record.h"
#include "output/page/page.h"

#define ADVICE_FILE "advice.json"

/* In the order of enum plan_id. */
#define PLAN_WORDS "cpu, copy, reuse, bound"
enum plan_id { PLAN_CPU, PLAN_COPY, PLAN_REUSE, PLAN_BOUND, PLAN_COUNT };

/* What one plan would do to one problem's calls. */
struct move {
    const struct measurement *row; /* NULL if the plan has no time for them */
    const struct race *race;
    struct estimate call_s;
    struct estimate change_s; /* to the run, less one-time costs; negative is a gain */
    bool is_made;
};

/* Whether some operand stays on the GPU between its calls. It must have a row. */
static inline bool keeps_data_on_gpu(const struct move *move)
{
    return !placement_is_all(&move->race->key.scenario.data, XO_IN_HOST);
}

struct predicted_plan {
    struct move moves[MAX_PROBLEMS];
    bool is_possible; /* it makes some move */
    struct estimate once_s, run_s;
};

/* In the order of enum answer. */
#define ANSWER_WORDS "change, stay, unsure, unknown, no-calls"
enum answer {
    ANSWER_CHANGE,  /* to the advised plan */
    ANSWER_STAY,    /* as it is */
    ANSWER_UNSURE,  /* a plan may gain, but may also not */
    ANSWER_UNKNOWN, /* too much of the run has no GPU time */
    ANSWER_NO_CALLS
};

struct advice {
    struct calls calls;
    struct problems problems;
    struct record record;
    struct machine machine;
    const json_t *manifest;

    double cpu_s[MAX_PROBLEMS]; /* of the run, for each problem; NaN if nothing timed it */
    double run_s, calls_s;
    double unjudged_s; /* of calls_s, with no time on the GPU */
    struct predicted_plan plans[PLAN_COUNT];
    bool gains_without_planning; /* some setting of FFTW's does */
    enum answer answer;
    enum plan_id advised; /* for ANSWER_CHANGE, and the most promising for ANSWER_UNSURE */
};

/* advice.c. Fills in the second half from the first. */
void predict(struct advice *advice);
/* So much of the run has no time on the GPU that a better plan may have been missed. Never where
 * starting the GPU takes longer than all the calls of a whole run. */
bool has_much_unjudged(const struct advice *advice);
/* While other threads or processes make calls, so the program may not be waiting for those. */
bool main_thread_works_meanwhile(const struct advice *advice);

/* moves.c: what the races say of each problem. */

/* Its calls are made by a Python extension, by its file's name. */
bool is_called_from_python(const struct problem *problem);
/* The problem's race on that side, with or without a time. NULL if it was not run. */
const struct race *race_of(const struct advice *advice, size_t problem, enum placing placing,
                           xo_side side);
/* The fastest that a port would call, or NULL. `race` may be NULL. */
const struct measurement *library_row(const struct race *race, xo_side side);
/* The race of the library and threads that the program used, on the same CPU; or NULL. */
const struct measurement *own_setting_row(const struct advice *advice, size_t index);
struct move gpu_move(const struct advice *advice, size_t index, enum plan_id plan);
/* To the backend and the threads of `setting`. */
struct move cpu_move(const struct advice *advice, size_t index, const struct measurement *setting);
/* What any port pays; 0 if no GPU was raced. */
double least_gpu_startup_s(const struct record *record);
/* Its set-up holds no planning, since FFTW had the plan from an earlier run. */
bool is_from_wisdom(const struct measurement *row);
struct estimate gpu_once_s(const struct advice *advice, const struct predicted_plan *plan);

/* sentences.c */

struct sentences {
    struct phrase *items; /* the caller frees them */
    size_t count;
};

/* "gemv f64 n+col 2000x2000": as the program called it. */
struct phrase problem_name(const struct problem *problem);
const char *plan_title(enum plan_id plan);
/* "A resident", "OpenBLAS, 4 threads". */
struct phrase move_words(const struct advice *advice, enum plan_id plan, size_t problem);
struct phrase share_sentence(const struct advice *advice);
struct phrase answer_sentence(const struct advice *advice);

/* notes.c: what was approximated, and what could not be seen or raced. */
struct sentences advice_notes(const struct advice *advice);

/* advice_json.c. The caller releases it. */
json_t *advice_json(const struct advice *advice);

/* view.c */
extern const struct view trace_view;

#endif
