/* Sizes that a run did not measure, on which to try its decisions. Pure and seeded. */
#ifndef COMMANDS_EXPORT_HOLDOUT_H
#define COMMANDS_EXPORT_HOLDOUT_H

#include "commands/export/decision.h"
#include "config/config.h"

/* What --backends leaves to decide among. */
enum candidate_limit { LIMIT_NONE, LIMIT_BACKENDS, LIMIT_PLAIN_CALLS };

enum { MAX_HOLDOUT = 1000 };

struct size_pair {
    int64_t size, size2;
};

/* Within the range that was swept, evenly on a logarithmic scale, and of each FFT class in turn.
 * Every other one is near a crossover, if there are any. Returns how many it found. */
size_t draw_holdout(const struct decision *decision, uint64_t seed, struct size_pair *points,
                    size_t count);

/* Adds sweeps, named after the decision, that race the points with the policy that its own sweep
 * has in `original`, but with no refining. With a `limit`, only backends that have a time in the
 * decision's races enter. */
xo_status add_holdout_sweeps(struct config *config, const struct config *original,
                             const struct decision *decision, enum candidate_limit limit,
                             const struct size_pair *points, size_t count);

/* regret.c: what a way of choosing costs, against always choosing right. */

enum { FIXED_THRESHOLD = 500 };

#define STRATEGY_WORDS "header_side, header_candidate, always_cpu, always_gpu, threshold"
enum strategy {
    STRATEGY_SIDE,      /* the fastest candidate of the side that the decision names */
    STRATEGY_CANDIDATE, /* exactly the backend and setting that it names */
    STRATEGY_CPU,
    STRATEGY_GPU,
    STRATEGY_THRESHOLD, /* the GPU from N = FIXED_THRESHOLD */
    STRATEGY_COUNT
};

/* A trial: one size that the original run did not measure. */
struct holdout_race {
    const struct race *race;
    const struct measurement *choice; /* the decision's; NULL, for unmeasured, goes to the CPU */
    const struct measurement *best;
    bool is_near;
    double ratio[STRATEGY_COUNT]; /* to the best time; NaN if what was chosen has no time */
};

struct regret {
    const struct decision *decision;
    struct holdout_race *trials; /* the costliest first. The owner frees them. */
    size_t trial_count, near_count, unmeasured_count;
    size_t lost_count; /* races that are left out because a side has no time */
    /* As fractions of the best time, over the trials that have a ratio. */
    double mean[STRATEGY_COUNT], worst[STRATEGY_COUNT];
    size_t untimed_count[STRATEGY_COUNT];
};

/* Whether the decision changes side between this span and the next. */
bool ends_in_crossover(const struct decision *decision, const struct size_span *span);
/* Within a factor of two in N of a crossover of its own class and P. */
bool is_near_crossover(const struct decision *decision, int64_t size, int64_t size2);

/* Over the races of the sweeps named after the decision: NAME, or NAME-ANYTHING. */
struct regret regret_of(const struct decision *decision, const struct curves *holdout);

#endif
