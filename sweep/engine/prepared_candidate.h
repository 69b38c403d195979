/* A candidate in the engine: prepared, checked, and timed a turn at a time. */
#ifndef ENGINE_PREPARED_CANDIDATE_H
#define ENGINE_PREPARED_CANDIDATE_H

#include "engine/race_request.h"
#include "engine/schedule.h"

struct samples {
    double *values;
    size_t count;
};

/* Once threads start to work, their calls can be up to MAX_SETTLING_FACTOR slower for up to 2.5 ms,
 * whatever the size. The first calls are not, so a warm-up cannot just wait for the times to stop
 * falling. */
#define THREADS_WARM_UP_S 3e-3

/* The caller sets the first group and zeroes the rest. */
struct prepared_candidate {
    int index; /* in the request */
    const struct candidate *candidate;
    const xo_backend *backend;
    void *shared;
    double startup_s;
    bool is_plugin;
    int interface_version; /* of its module */

    const struct measurement *row; /* in the outcome, during a race */
    struct buffers *buffers;
    struct schedule schedule; /* its state is the backend's, and is owned here */
    bool is_racing;
    bool times_singly; /* each call, and not batches */
    bool is_hurried;   /* see is_brief_race */
    bool is_in_search; /* one of the many sizes of a hurried search for crossovers */
    double warm_up_s;  /* the least time for the untimed calls of its next turn */
    double timeout_s;  /* if not 0, what its backend is told in place of a longer one */

    double setup_s;
    double first_unit_s; /* of which what exceeds a later one is set-up too */
    double residual;
    double touches_s; /* what its schedule's touches cost on their own, per unit */
    double unit_s;    /* a rough figure from the latest warm-up, for sizing batches */

    double rough_s;         /* a quick figure, if the choice of candidates needed one */
    struct samples turns;   /* each turn's median time per call */
    struct samples singles; /* every call's time, where calls are timed singly */
    int64_t calls;
    double spent_s;
};

/* Release it whether or not this fails. */
xo_status candidate_prepare(struct prepared_candidate *prepared, struct buffers *buffers,
                            const struct race_request *request);
void candidate_release(struct prepared_candidate *prepared);

/* A plug-in that takes no thread count may start threads of its own. */
bool candidate_may_use_threads(const struct prepared_candidate *prepared);
/* Whether its threads are timed before they can be relied on to have settled. */
bool candidate_lacks_warm_up(const struct prepared_candidate *prepared);
/* Whether the backend's `load` is to be called. */
bool candidate_loads(const struct prepared_candidate *prepared);
/* Calls an optional `begin` or `end` of the backend. */
xo_status candidate_call_hook(const struct prepared_candidate *prepared,
                              xo_status (*hook)(void *state));

/* check.c: runs one unit of the timed schedule on an example's inputs. XO_WRONG if it fails. */
xo_status candidate_check(struct prepared_candidate *prepared, int example);

/* turn.c: warms up, then times exactly `units`, or if that is 0 a turn of fitting length that stops
 * near `longest_s`. */
xo_status candidate_take_turn(struct prepared_candidate *prepared, uint64_t units,
                              double longest_s);
void candidate_clear_samples(struct prepared_candidate *prepared);
/* Times up to `*units`, and says how many it did: no batch may meet an input that it destroyed. */
xo_status candidate_run_batch(struct prepared_candidate *prepared, uint64_t *units,
                              double *elapsed_s);

/* thread_check.c: runs untimed calls, and adds a caveat if its threads have to share CPUs. */
xo_status candidate_check_threads(struct prepared_candidate *prepared, struct notes *notes);

/* phases.c: splits `time_s`. A synchronous backend's call cannot be split, and leaves NaN. */
xo_status candidate_phases(struct prepared_candidate *prepared, double time_s,
                           double phase_s[PHASE_COUNT]);

#endif
