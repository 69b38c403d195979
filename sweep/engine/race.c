#include "engine/race.h"

#include "analysis/statistics.h"
#include "engine/sampling.h"
#include "engine/stopping.h"
#include "ops/ops.h"

#include <math.h>

struct contest {
    const struct order *order;
    struct entrant *entrants;
    struct buffers *buffers;
    struct outcome *outcome;
};

/* A candidate that declines or does not fit gets its row here, and is no failure of the race. */
static xo_status admit(const struct contest *contest, struct entrant *entrant)
{
    xo_status status = entrant_prepare(entrant, contest->buffers, contest->order);
    if (status.code == XO_OK)
        status = entrant_check(entrant, 0);
    entrant->is_racing = status.code == XO_OK;
    if (status.code != XO_UNSUPPORTED && status.code != XO_OUT_OF_MEMORY)
        return status;
    measurement_fail(&contest->outcome->rows[entrant->index], status);
    contest->outcome->is_left_out[entrant->index] = status.message[0] == '\0';
    entrant_release(entrant);
    return xo_ok();
}

/* How many candidates from `first` on are thread counts to be searched. A later attempt is given
 * the counts that it needs. */
static int ladder_length(const struct contest *contest, int first)
{
    const struct entrant *base = &contest->entrants[first];
    if (!(base->backend->traits & XO_SLOW_TO_PREPARE) || contest->order->policy.thread_count > 0 ||
        contest->order->attempt > 1 || base->candidate->threads != 1)
        return 1;
    int length = 1;
    while (first + length < contest->order->count && length < MOST_THREAD_COUNTS &&
           base[length].backend == base->backend &&
           base[length].candidate->method == base->candidate->method)
        length++;
    return length;
}

static xo_status admit_ladder(const struct contest *contest, struct entrant *rungs, int length)
{
    int threads[MOST_THREAD_COUNTS];
    double time_s[MOST_THREAD_COUNTS];
    for (int i = 0; i < length; i++) {
        threads[i] = rungs[i].candidate->threads;
        time_s[i] = NAN;
    }
    for (int next = 0; next >= 0; next = next_thread_count(threads, time_s, length)) {
        XO_TRY(admit(contest, &rungs[next]));
        time_s[next] = INFINITY;
        if (rungs[next].is_racing)
            XO_TRY(sample_roughly(&rungs[next], &contest->order->policy, &time_s[next]));
    }
    for (int i = 0; i < length; i++)
        if (isnan(time_s[i]))
            contest->outcome->is_left_out[rungs[i].index] = true;
    return xo_ok();
}

static void fill_row(struct entrant *entrant, struct measurement *row)
{
    const xo_work *work = &entrant->buffers->examples->work;
    row->iterations = entrant->calls;
    row->time_s = across_processes(median_of_turns(entrant->turns.values, entrant->turns.count),
                                   entrant->turns.count);
    if (entrant->singles.count > 0)
        row->time_p99_s = quantile(entrant->singles.values, entrant->singles.count, 0.99);
    const double time_s = row->time_s.value;
    const double unit_s = time_s * (double)entrant->buffers->calls_per_unit;
    row->setup_s = entrant->setup_s + fmax(entrant->first_unit_s - unit_s, 0);
    row->startup_s = entrant->startup_s;
    row->gflops = work->flops > 0 ? work->flops / time_s / 1e9 : NAN;
    row->gb_per_s = work->bytes_moved > 0 ? work->bytes_moved / time_s / 1e9 : NAN;
    row->elements_per_s = work->elements > 0 ? work->elements / time_s : NAN;
    row->residual = entrant->residual;
    if (entrant->backend->note != NULL) {
        char note[200] = "";
        entrant->backend->note(entrant->schedule.state, note, sizeof note);
        measurement_add_note(row, note);
    }
}

static bool leads_its_group(const struct contest *contest, const struct entrant *entrant)
{
    const struct measurement *rows = contest->outcome->rows;
    for (int i = 0; i < contest->order->count; i++)
        if (contest->entrants[i].is_racing && are_of_one_group(&contest->entrants[i], entrant) &&
            rows[i].time_s.value < rows[entrant->index].time_s.value)
            return false;
    return true;
}

static xo_status run_contest(const struct contest *contest)
{
    const int count = contest->order->count;
    struct entrant *entrants = contest->entrants;
    struct measurement *rows = contest->outcome->rows;
    for (int i = 0, length = 0; i < count; i += length) {
        length = ladder_length(contest, i);
        XO_TRY(length > 1 ? admit_ladder(contest, &entrants[i], length)
                          : admit(contest, &entrants[i]));
    }
    struct throttle_watch watch = {0};
    XO_TRY(sample_rounds(entrants, contest->order, &watch));
    for (int i = 0; i < count; i++) {
        if (!entrants[i].is_racing)
            continue;
        XO_TRY(entrant_check(&entrants[i], 1));
        fill_row(&entrants[i], &rows[i]);
        if (rows[i].side == XO_GPU)
            note_throttling(&watch, &rows[i]);
    }
    /* A later attempt has only contenders, any of which may end up speaking for its backend. */
    for (int i = 0; i < count; i++)
        if (entrants[i].is_racing && entrants[i].candidate->side == XO_GPU &&
            (contest->order->attempt > 1 || leads_its_group(contest, &entrants[i])))
            XO_TRY(entrant_phases(&entrants[i], rows[i].time_s.value, rows[i].phase_s));
    return xo_ok();
}

/* Inputs are shared, so a candidate that changes one makes its rivals wrong, or times them on other
 * data. They are compared once per race; only a difference is worth checking everyone singly. */
static xo_status clear_of_spoiling(const struct contest *contest, xo_status status)
{
    if ((status.code != XO_OK && status.code != XO_WRONG) ||
        buffers_check_inputs(contest->buffers).code == XO_OK)
        return status;
    const int accused = contest->buffers->rig->pulse->actor;
    for (int i = 0; i < contest->order->count; i++) {
        if (!contest->entrants[i].is_racing)
            continue;
        buffers_forget_inputs(contest->buffers);
        XO_TRY(entrant_check(&contest->entrants[i], 0));
        XO_TRY(buffers_check_inputs(contest->buffers));
    }
    rig_announce(contest->buffers->rig, status.code == XO_OK ? NOBODY : accused);
    return status.code == XO_OK ? xo_fail(XO_ERROR, "some candidate changed an input, once")
                                : status;
}

void race_run(const struct rig *rig, struct examples *examples, const struct order *order,
              struct entrant *entrants, struct outcome *outcome)
{
    struct buffers buffers = {0};
    const struct contest contest = {order, entrants, &buffers, outcome};
    outcome_start(outcome, order);
    rig_announce(rig, NOBODY);
    xo_status status = examples_for(examples, operation_named(order->key.problem.op),
                                    &order->key.problem, order->policy.seed);
    if (status.code == XO_OK)
        status = buffers_init(&buffers, rig, examples, &order->key);
    if (status.code == XO_OK)
        status = clear_of_spoiling(&contest, run_contest(&contest));
    if (status.code != XO_OK) {
        const int culprit = rig->pulse->actor;
        outcome_blame(outcome, order, culprit, status);
        if (status.code == XO_WRONG && culprit != NOBODY)
            outcome->rows[culprit].residual = entrants[culprit].residual;
        /* Whatever the culprit queued must not outlive the buffers. */
        rig_wait(rig);
    }
    for (int i = 0; i < order->count; i++)
        entrant_release(&entrants[i]);
    rig_announce(rig, NOBODY);
    buffers_release(&buffers);
}
