/* The record as readers see it: the last attempt at each race, in curves of rising size, and the
 * ranges of sizes that each side wins. All of it points into the record, which must not change. */
#ifndef ANALYSIS_CURVES_H
#define ANALYSIS_CURVES_H

#include "analysis/verdict.h"

enum { MAX_BACKENDS = 32 };

struct curve {
    const struct race **races; /* at least one */
    size_t race_count;
};

/* In the order of measuring, but with the curves of one map together, by rising P. */
struct curves {
    struct curve *items;
    size_t count;
    const struct race **all_races; /* in the order of compare_races */
    size_t race_count;
};

struct backend_names {
    const char *name[MAX_BACKENDS + 2];
    const struct backend_info *info[MAX_BACKENDS + 2];
    size_t count;
};

struct range {
    int64_t size_from, size_to; /* both measured */
    enum winner winner;
};

struct curves curves_of(const struct record *record);
void curves_release(struct curves *curves);
/* NULL if that race was not measured. */
const struct race *curves_find(const struct curves *curves, const struct race_key *key);

static inline const struct race_key *curve_key(const struct curve *curve)
{
    return &curve->races[0]->key;
}

static inline enum winner winner_at(const struct curve *curve, size_t index, const char *backend)
{
    return race_verdict(curve->races[index], backend).winner;
}

/* How many have a smaller size, which is also the index of the first that does not. */
size_t curve_races_below(const struct curve *curve, int64_t size);

/* The backends of one side that have a time anywhere on the curve, in alphabetical order. */
struct backend_names curve_backends(const struct curve *curve, xo_side side);
/* The names that get a verdict: the GPU backends, PLAIN_BACKEND if it is wanted and has a time,
 * then BEST_BACKEND. */
struct backend_names curve_judged_backends(const struct curve *curve, bool with_plain);
bool curve_has_plain_calls(const struct curve *curve);
/* False for PLAIN_BACKEND at a size that METHOD_BARE_CALLS added without it. Ranges skip such
 * sizes. */
bool has_raced(const struct race *race, const char *backend);

/* The verdict that sentences and charts lead with: PLAIN_BACKEND if it has a time. */
static inline const char *leading_backend(const struct curve *curve)
{
    return curve_has_plain_calls(curve) ? PLAIN_BACKEND : BEST_BACKEND;
}

/* Whether even a brief report shows this backend's own verdict. */
static inline bool is_always_shown(const struct backend_info *backend)
{
    return backend->kind != XO_CROSSOVER_CODE;
}

/* The title of a backend that has a row on the curve, and "the GPU" for BEST_BACKEND. */
const char *backend_title(const struct curve *curve, const char *backend);
/* The first GPU library, if other GPU backends have a time too. Otherwise NULL. */
const char *gpu_library_to_show(const struct curve *curve);

/* Steps through one backend's ranges. `*next` starts at 0. */
bool curve_next_range(const struct curve *curve, const char *backend, size_t *next,
                      struct range *range);

#endif
