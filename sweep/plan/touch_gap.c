/* The CPU can gain several times where operands stop being touched (analysis/touch_limit.h), and so
 * win a range between two wins of the GPU. Only a race just above that limit shows it. */
#include "plan/curve_plan.h"

#include "analysis/touch_limit.h"
#include "config/key_parser.h"
#include "ops/ops.h"

#include <math.h>

/* A race within this factor above the limit is near enough. */
static const double NEAR_RATIO = 1.1;
static const double MAX_REACH = 2;

static struct race_key first_untouched(const struct race_key *below, const struct race_key *above)
{
    struct race_key untouched = *above;
    for (int64_t touched = below->size; untouched.size - touched > 1;) {
        const int64_t size = touched + (untouched.size - touched) / 2;
        struct race_key key = *below;
        if (key_resize(&key, size, key.size2).code == XO_OK && outgrows_touch_limit(below, &key))
            untouched = key;
        else
            touched = size;
    }
    return untouched;
}

/* The larger of the ratios of FLOPs and of bytes, or infinity if neither is known. */
static double work_ratio(const struct race_key *below, const struct race_key *above)
{
    const xo_operation *op = operation_named(below->problem.op);
    xo_work small, large;
    if (describe_work(op, &below->problem, &small).code != XO_OK ||
        describe_work(op, &above->problem, &large).code != XO_OK)
        return INFINITY;
    const double ratio = fmax(large.flops / small.flops, large.bytes_moved / small.bytes_moved);
    return isnan(ratio) ? INFINITY : ratio;
}

/* The first untouched size between two races, or 0 if there is none at which the CPU may win. */
static int64_t size_to_check(const struct race *below, const struct race *above,
                             const char *backend)
{
    const struct verdict verdict = race_verdict(above, backend);
    if (verdict.winner == WINNER_UNMEASURED || !outgrows_touch_limit(&below->key, &above->key))
        return 0;
    const struct race_key limit = first_untouched(&below->key, &above->key);
    /* With a larger lead, the GPU wins at the limit even if only the CPU's time shrinks with the
     * work. */
    return verdict.speedup.value < work_ratio(&limit, &above->key) ? limit.size : 0;
}

void race_above_touch_limit(const struct curve_plan *plan, const char *backend,
                            const struct fit *fit)
{
    for (size_t i = 0; i + 1 < plan->curve->race_count; i++) {
        const struct race *below = plan->curve->races[i], *above = plan->curve->races[i + 1];
        if (fitted_winner(fit, (double)below->key.size) != WINNER_GPU ||
            fitted_winner(fit, (double)above->key.size) != WINNER_GPU)
            continue;
        const int64_t limit = size_to_check(below, above, backend);
        if (limit == 0 || (double)above->key.size <= NEAR_RATIO * (double)limit)
            continue;
        struct size_request request = {.target = (double)limit,
                                       .reach = NEAR_RATIO,
                                       .after = limit - 1,
                                       .before = above->key.size};
        /* A size class, such as the powers of two, may have no size that near. */
        while (!add_size(plan, plan->refining, request) && request.reach < MAX_REACH)
            request.reach *= NEAR_RATIO;
    }
}
