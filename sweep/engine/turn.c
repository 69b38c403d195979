/* One turn of one candidate: untimed calls, then batches, each timed up to its last wait. */
#include "engine/prepared_candidate.h"

#include "analysis/statistics.h"
#include "base/memory.h"
#include "engine/stopping.h"

#include <math.h>
#include <stdlib.h>

/* The longest that waking threads takes. */
static const double WAKING_S = 2e-3;
/* A call this long is not slowed by what other candidates left in the caches, and is warmed up only
 * once. */
static const double ALWAYS_WARM_S[] = {[XO_CPU] = 50e-3, [XO_GPU] = 2e-3};
/* Longer than any library's first call takes for set-up alone. */
static const double HURRIED_WARM_S = 0.2;
/* A thousand times what reading the clock costs, yet short enough for most to miss an interrupt. */
static const double BATCH_S = 100e-6;
static const double MIN_TURN_S = 400e-6;
/* The first three turns make up MIN_CALLS. Later ones need only enough calls for a median, as do
 * those of a search that have no threads, since their times are steady. */
static const double CALLS_PER_EARLY_TURN = MIN_CALLS / (double)MIN_ROUNDS, CALLS_PER_LATE_TURN = 10;

/* A call reads every line that is touched, so a larger share can only be a disturbed estimate. */
static const double MAX_TOUCH_SHARE = 0.6;

xo_status candidate_run_batch(struct prepared_candidate *prepared, uint64_t *units,
                              double *elapsed_s)
{
    struct buffers *buffers = prepared->buffers;
    const uint64_t ring_units = buffers->slots / buffers->calls_per_unit;
    if (buffers->has_destroyed && *units > ring_units)
        *units = ring_units;
    const uint64_t first_call = buffers->next_call[prepared->backend->side];
    const uint64_t calls = *units * buffers->calls_per_unit;
    buffers->next_call[prepared->backend->side] += calls;
    engine_heartbeat(buffers->engine, prepared->index);
    XO_TRY(schedule_time(&prepared->schedule, first_call, *units, elapsed_s));
    *elapsed_s -= fmin((double)*units * prepared->touches_s, MAX_TOUCH_SHARE * *elapsed_s);
    return buffers_refill(buffers, prepared->schedule.home, first_call, calls);
}

static xo_status warm_up(struct prepared_candidate *prepared, double longest_s)
{
    double total_s = 0;
    uint64_t units = 1;
    /* A second batch unless calls are slow: large operands take more than one pass to settle. */
    for (int batch = 0; total_s < prepared->warm_up_s || (batch < 2 && total_s < longest_s / 4);
         batch++) {
        double elapsed_s = 0;
        XO_TRY(candidate_run_batch(prepared, &units, &elapsed_s));
        elapsed_s = fmax(elapsed_s, 1e-9 * (double)units);
        /* The first call may spend its time on waking threads, which then have yet to settle. */
        total_s += batch == 0 && elapsed_s < WAKING_S ? fmin(elapsed_s, prepared->warm_up_s / 2)
                                                      : elapsed_s;
        prepared->unit_s = elapsed_s / (double)units;
        units *= elapsed_s < BATCH_S / 2 ? 2 : 1;
    }
    return xo_ok();
}

static uint64_t units_in(double seconds, double unit_s)
{
    return (uint64_t)fmax(1, ceil(seconds / unit_s));
}

static xo_status time_batches(struct prepared_candidate *prepared, uint64_t units,
                              struct samples *batches)
{
    const struct buffers *buffers = prepared->buffers;
    const struct clock *clock = &buffers->engine->clock;
    const double idle_s = buffers->scenario.idle_s;
    const uint64_t batch_units = prepared->times_singly ? 1 : units_in(BATCH_S, prepared->unit_s);
    for (uint64_t done = 0; units > 0; units -= done) {
        double elapsed_s = 0;
        done = units < 2 * batch_units && !prepared->times_singly ? units : batch_units;
        if (idle_s > 0)
            clock->sleep(clock->context, idle_s);
        XO_TRY(candidate_run_batch(prepared, &done, &elapsed_s));
        const double call_s = fmax(elapsed_s / (double)(done * buffers->calls_per_unit), 1e-12);
        APPEND(batches->values, batches->count, call_s);
        if (prepared->times_singly)
            APPEND(prepared->singles.values, prepared->singles.count, call_s);
        prepared->calls += (int64_t)(done * buffers->calls_per_unit);
        prepared->spent_s += elapsed_s + idle_s;
    }
    return xo_ok();
}

xo_status candidate_take_turn(struct prepared_candidate *prepared, uint64_t units, double longest_s)
{
    const struct buffers *buffers = prepared->buffers;
    engine_heartbeat(buffers->engine, prepared->index);
    prepared->touches_s = touches_cost_s(&prepared->schedule.touches, &buffers->engine->clock);
    XO_TRY(candidate_call_hook(prepared, prepared->backend->begin));
    /* In a hurry, the check's call counts as the warm-up of a long one. */
    const bool is_warm = prepared->turns.count > 0
                             ? prepared->turns.values[0] >= ALWAYS_WARM_S[prepared->backend->side]
                             : prepared->is_hurried && prepared->unit_s >= HURRIED_WARM_S;
    if (!is_warm)
        XO_TRY(warm_up(prepared, longest_s));
    if (units == 0) {
        const double unit_s = prepared->unit_s + buffers->scenario.idle_s;
        const bool is_steady = prepared->is_in_search && !candidate_may_use_threads(prepared);
        const double calls =
            prepared->calls < MIN_CALLS && !is_steady ? CALLS_PER_EARLY_TURN : CALLS_PER_LATE_TURN;
        const double due_s = calls * unit_s / (double)buffers->calls_per_unit;
        units = units_in(fmax(MIN_TURN_S, fmin(due_s, longest_s)), unit_s);
    }
    struct samples batches = {0};
    const xo_status status = time_batches(prepared, units, &batches);
    if (status.code == XO_OK) {
        const double median_s = quantile(batches.values, batches.count, 0.5);
        APPEND(prepared->turns.values, prepared->turns.count, median_s);
    }
    free(batches.values);
    XO_TRY(status);
    return candidate_call_hook(prepared, prepared->backend->end);
}

void candidate_clear_samples(struct prepared_candidate *prepared)
{
    free(prepared->turns.values);
    free(prepared->singles.values);
    prepared->turns = prepared->singles = (struct samples){0};
    prepared->calls = 0;
    prepared->spent_s = 0;
}
