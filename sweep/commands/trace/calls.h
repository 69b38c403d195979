/* What a trace recorded: calls.csv, and in program.json the run around those calls. */
#ifndef TRACE_CALLS_H
#define TRACE_CALLS_H

#include "model/key.h"

#include <jansson.h>

#define CALLS_FILE "calls.csv"
#define PROGRAM_FILE "program.json"

/* Text as in the file, since this build may not know the operation. */
struct call_row {
    char op[XO_NAME_BYTES]; /* empty for a routine that is timed by name */
    char type[XO_NAME_BYTES], variant[64], shape[PATTERN_BYTES];
    int64_t batch, count;
    double time_s; /* of all its calls; NaN if it was not typed */
    char symbol[48], caller[160], library[64], reused[XO_NAME_BYTES];
    double reused_share; /* of the calls, in which all of `reused` were unchanged; NaN for all */
    char backend[16];    /* ours that stands for `library`, with its `threads`; or empty */
    int64_t threads;
    char approximated[80];
};

/* In the order of enum ending. */
#define ENDING_WORDS "not run, exit, signal, for"
enum ending { ENDING_NOT_RUN, ENDING_EXIT, ENDING_SIGNAL, ENDING_FOR };

struct program_run {
    char name[128], cpu[128];
    enum ending ending;
    int exit_code;      /* as a shell gives it */
    double run_s;       /* NaN if it was not run */
    double concurrency; /* how many threads or processes made calls side by side; at least 1 */
    /* The CPU time of the first process's main thread, outside its calls; 0 if not known. */
    double main_thread_s;
    int loaded_processes, calling_processes;
    bool left_processes; /* that it started, and that still ran after its end */
};

/* Whether there may have been more calls than those that were traced. */
static inline bool is_traced_in_part(const struct program_run *program)
{
    return program->ending == ENDING_FOR || program->ending == ENDING_SIGNAL ||
           program->left_processes;
}

/* Starts zeroed. The owner frees `rows`. */
struct calls {
    struct call_row *rows;
    size_t count;
    struct program_run program;
};

/* The row's problem, and a bit for each operand that it reuses. XO_BAD_INPUT if this build cannot
 * race it. */
xo_status row_problem(const struct call_row *row, struct race_key *key, unsigned *reused);
/* The bits of APPROXIMATION_WORDS. */
unsigned row_approximations(const struct call_row *row);

/* Failures are XO_BAD_INPUT. `path` is a trace's folder, or a file of calls. */
xo_status calls_read(const char *path, struct calls *calls);
/* The same for a file's text, with no program. */
xo_status calls_parse(const char *path, const char *text, size_t bytes, struct calls *calls);
/* `subject` is a struct calls. */
void write_calls(FILE *out, const void *subject);
xo_status calls_save(const char *folder, const struct calls *calls);
json_t *program_json(const struct program_run *program);

#endif
