/* Planning the next races of one curve. For plan/ alone. */
#ifndef PLAN_CURVE_PLAN_H
#define PLAN_CURVE_PLAN_H

#include "plan/sizes.h"
#include "plan/task.h"

#include "analysis/curves.h"
#include "analysis/fit.h"
#include "config/config.h"

/* A change of winner between two sizes that are this close is not narrowed further. */
#define MAX_GAP_RATIO 1.05
enum { MAX_ATTEMPTS = 3 };

struct curve_plan {
    const struct curve *curve;
    const struct sweep *sweep;
    const struct record *recorded; /* or NULL */
    struct backend_names backends; /* that get a verdict */
    struct plan *refining;         /* for the worker that is running */
    struct plan *confirming;       /* for a fresh one */
};

/* search.c: the races that narrow each fitted crossover. */
void plan_search(const struct curve_plan *plan);
/* Adds a race of the curve to `tasks`. Returns whether they now have one near the target. */
bool add_size(const struct curve_plan *plan, struct plan *tasks, struct size_request request);
/* touch_gap.c: a race just above the touch limit, where the fit gives that size to the GPU. */
void race_above_touch_limit(const struct curve_plan *plan, const char *backend,
                            const struct fit *fit);
/* bisection.c: how a run of METHOD_BARE_CALLS goes on. */
void plan_bisection(const struct curve_plan *plan);

/* confirm.c */

/* Repeats each first attempt whose neighbours both contradict it. Returns whether there was one. */
bool repeat_isolated_wins(const struct curve_plan *plan, bool includes_ends);
/* Whether a verdict is a tie or unsure, or borders a crossover, or is close and lacks an agreeing
 * neighbour on either side. */
bool is_doubtful(const struct curve *curve, size_t index, const char *backend);
/* Plans the next attempt at race `index`, if some backend needs one. `attempts` has the number that
 * each of `backends` should get; one that is still unsure after two gets a third, except in a
 * search for the crossover alone. */
void add_confirmation(const struct curve_plan *plan, size_t index, const int *attempts);

static inline bool are_opposed(enum winner a, enum winner b)
{
    return is_decisive(a) && is_decisive(b) && a != b;
}

#endif
