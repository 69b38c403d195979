#include "analysis/touch_limit.h"

#include "analysis/fit.h"
#include "ops/ops.h"

/* A smaller fall in time may be noise. */
static const double MIN_FALL = 1.15;

bool outgrows_touch_limit(const struct race_key *below, const struct race_key *above)
{
    const xo_operation *op = operation_named(below->problem.op);
    xo_work small, large;
    xo_place home[XO_MAX_OPERANDS];
    if (op == NULL || below->scenario.is_cold ||
        describe_work(op, &below->problem, &small).code != XO_OK ||
        describe_work(op, &above->problem, &large).code != XO_OK)
        return false;
    operand_homes(op, below, &small, home);
    for (int i = 0; i < XO_MAX_OPERANDS; i++)
        if (small.operand[i].bytes > 0 && small.operand[i].bytes <= MAX_TOUCHED_BYTES &&
            large.operand[i].bytes > MAX_TOUCHED_BYTES &&
            changes_between_calls(op, &below->scenario.data, &small, home, i))
            return true;
    return false;
}

static bool falls(const struct measurement *below, const struct measurement *above)
{
    return below->time_s.value > MIN_FALL * above->time_s.value;
}

static bool changes_answer(const struct curve *curve, size_t index, const char *backend)
{
    const struct race *below = curve->races[index], *above = curve->races[index + 1];
    const struct verdict before = race_verdict(below, backend),
                         after = race_verdict(above, backend);
    /* Rows of METHOD_BARE_CALLS, which touches nothing, name no process. */
    if (before.winner == WINNER_UNMEASURED || after.winner == WINNER_UNMEASURED ||
        before.cpu->process == 0)
        return false;
    /* Between sizes that are far apart, the fall shows only in the speed-up. */
    if (before.winner == WINNER_GPU && after.winner != WINNER_GPU)
        return true;
    if (!falls(before.cpu, after.cpu) && !falls(before.gpu, after.gpu))
        return false;
    const struct fit fit = fit_curve(curve, backend);
    for (size_t i = 0; i < fit.count; i++)
        if (fit.crossovers[i].size.low < (double)above->key.size &&
            fit.crossovers[i].size.high > (double)below->key.size)
            return true;
    return false;
}

int64_t size_at_touch_limit(const struct curve *curve)
{
    for (size_t i = 0; i + 1 < curve->race_count; i++)
        if (outgrows_touch_limit(&curve->races[i]->key, &curve->races[i + 1]->key) &&
            (changes_answer(curve, i, PLAIN_BACKEND) || changes_answer(curve, i, BEST_BACKEND)))
            return curve->races[i]->key.size;
    return 0;
}
