#include "engine/race.h"

#include "analysis/statistics.h"
#include "engine/references.h"
#include "engine/selection.h"
#include "engine/stopping.h"
#include "engine/tails.h"
#include "ops/ops.h"

#include <math.h>

static void fill_row(struct prepared_candidate *prepared, struct measurement *row)
{
    const xo_work *work = &prepared->buffers->examples->work;
    row->iterations = prepared->calls;
    row->time_s = across_processes(median_of_turns(prepared->turns.values, prepared->turns.count),
                                   prepared->turns.count);
    const double time_s = row->time_s.value;
    const double unit_s = time_s * (double)prepared->buffers->calls_per_unit;
    row->setup_s = prepared->setup_s + fmax(prepared->first_unit_s - unit_s, 0);
    row->startup_s = prepared->startup_s;
    measurement_set_rates(row, work);
    row->residual = prepared->residual;
    if (prepared->backend->note != NULL) {
        char note[200] = "";
        prepared->backend->note(prepared->schedule.state, note, sizeof note);
        notes_add_text(&row->notes, note);
    }
}

/* Where one thread count of a backend has had the full warm-up, it had beaten the others without.
 */
static bool may_be_timed_too_early(const struct race_state *race,
                                   const struct prepared_candidate *prepared)
{
    for (const struct prepared_candidate *other = race->all_prepared;
         other < race->all_prepared + race->request->count; other++)
        if (other->is_racing && other->backend == prepared->backend &&
            other->warm_up_s >= THREADS_WARM_UP_S)
            return false;
    return candidate_lacks_warm_up(prepared);
}

static bool leads_its_group(const struct race_state *race,
                            const struct prepared_candidate *prepared)
{
    const struct measurement *rows = race->outcome->rows;
    for (int i = 0; i < race->request->count; i++)
        if (race->all_prepared[i].is_racing && are_of_one_group(&race->all_prepared[i], prepared) &&
            rows[i].time_s.value < rows[prepared->index].time_s.value)
            return false;
    return true;
}

/* By side. Each keeps the longer of its own time and the new one. */
static void time_references(const struct race_state *race, double reference_s[2])
{
    const struct engine_context *engine = race->buffers->engine;

    reference_s[XO_CPU] = fmax(reference_s[XO_CPU], time_cpu_reference(engine));
    if (engine->device != NULL &&
        crossing_bytes(&race->request->key, XO_GPU) + crossing_bytes(&race->request->key, XO_CPU) >
            0)
        reference_s[XO_GPU] = fmax(reference_s[XO_GPU], time_link_reference(engine));
}

/* Threads that lack CPUs are slowest at their highest count, which is then the one to check. A
 * simulated machine has none. */
static bool needs_thread_check(const struct race_state *race,
                               const struct prepared_candidate *prepared)
{
    const xo_device *device = race->buffers->engine->device;
    const int threads = prepared->candidate->setting.threads;
    if (threads < 2 || prepared->unit_s < MIN_FORK_S || (device != NULL && device->now_s != NULL))
        return false;
    for (const struct prepared_candidate *other = race->all_prepared;
         other < race->all_prepared + race->request->count; other++)
        if (other->is_racing && other->backend == prepared->backend &&
            other->candidate->method == prepared->candidate->method &&
            other->candidate->setting.threads > threads)
            return false;
    return true;
}

/* What keeps threads from their CPUs lasts, so a search looks for it only now and then. */
static bool is_time_to_check_threads(const struct race_state *race)
{
    struct reference_buffers *kept = race->buffers->engine->references;
    if (kept == NULL || race->request->policy.purpose != PURPOSE_CROSSOVER)
        return true;
    if (host_now_s() < kept->next_thread_check_s)
        return false;
    for (int i = 0; i < race->request->count; i++)
        if (race->all_prepared[i].is_racing && needs_thread_check(race, &race->all_prepared[i]))
            kept->next_thread_check_s = host_now_s() + 1;
    return true;
}

static xo_status run_race(const struct race_state *race)
{
    const int count = race->request->count;
    struct prepared_candidate *all_prepared = race->all_prepared;
    struct measurement *rows = race->outcome->rows;
    XO_TRY(select_candidates(race));
    struct throttle_watch watch = {0};
    double reference_s[] = {[XO_CPU] = NAN, [XO_GPU] = NAN};
    time_references(race, reference_s);
    XO_TRY(sample_rounds(all_prepared, race->request, &watch));
    time_references(race, reference_s);
    const bool checks_threads = is_time_to_check_threads(race);
    for (int i = 0; i < count; i++) {
        if (!all_prepared[i].is_racing)
            continue;
        if (checks_threads && needs_thread_check(race, &all_prepared[i]))
            XO_TRY(candidate_check_threads(&all_prepared[i], &rows[i].notes));
        XO_TRY(candidate_check(&all_prepared[i], 1));
        fill_row(&all_prepared[i], &rows[i]);
        if (may_be_timed_too_early(race, &all_prepared[i]))
            rows[i].time_s.low =
                fmin(rows[i].time_s.low, rows[i].time_s.value / MAX_SETTLING_FACTOR);
        fill_tail(&all_prepared[i], race->request, &rows[i]);
        rows[i].reference_s = reference_s[rows[i].side];
        if (rows[i].side == XO_GPU)
            note_throttling(watch.seen, &rows[i]);
    }
    /* A later attempt has only contenders, any of which may turn out to be its backend's fastest.
     */
    const bool has_phases =
        !race->request->is_for_fit && race->request->policy.purpose != PURPOSE_CROSSOVER;
    for (int i = 0; i < count && has_phases; i++)
        if (all_prepared[i].is_racing && all_prepared[i].candidate->side == XO_GPU &&
            (race->request->attempt > 1 || leads_its_group(race, &all_prepared[i])))
            XO_TRY(candidate_phases(&all_prepared[i], rows[i].time_s.value, rows[i].phase_s));
    return xo_ok();
}

/* Inputs are shared, so a candidate that changes one makes its rivals wrong. They are compared once
 * per race; if they differ, each candidate is run alone to find which changed them. */
static xo_status verify_inputs_unchanged(const struct race_state *race, xo_status status)
{
    if ((status.code != XO_OK && status.code != XO_WRONG) ||
        buffers_check_inputs(race->buffers).code == XO_OK)
        return status;
    const int suspect = race->buffers->engine->heartbeat->running;
    for (int i = 0; i < race->request->count; i++) {
        if (!race->all_prepared[i].is_racing)
            continue;
        buffers_invalidate_inputs(race->buffers);
        XO_TRY(candidate_check(&race->all_prepared[i], 0));
        XO_TRY(buffers_check_inputs(race->buffers));
    }
    engine_heartbeat(race->buffers->engine, status.code == XO_OK ? NO_INDEX : suspect);
    return status.code == XO_OK ? xo_fail(XO_ERROR, "some candidate changed an input, once")
                                : status;
}

void race_run(const struct engine_context *engine, struct examples *examples,
              const struct race_request *request, struct prepared_candidate *all_prepared,
              struct outcome *outcome)
{
    struct buffers buffers = {0};
    const struct race_state race = {request, all_prepared, &buffers, outcome};
    outcome_start(outcome, request);
    for (int i = 0; i < request->count; i++)
        all_prepared[i].row = &outcome->rows[i];
    engine_heartbeat(engine, NO_INDEX);
    xo_status status = examples_for(examples, operation_named(request->key.problem.op),
                                    &request->key.problem, request->policy.seed);
    if (status.code == XO_OK)
        status = buffers_init(&buffers, engine, examples, &request->key);
    if (status.code == XO_OK)
        status = verify_inputs_unchanged(&race, run_race(&race));
    if (status.code != XO_OK) {
        const int faulty = engine->heartbeat->running;
        outcome_fail(outcome, request, faulty, status);
        if (status.code == XO_WRONG && faulty != NO_INDEX)
            outcome->rows[faulty].residual = all_prepared[faulty].residual;
        /* Whatever the faulty candidate queued must not outlive the buffers. */
        engine_wait(engine);
    }
    for (int i = 0; i < request->count; i++)
        candidate_release(&all_prepared[i]);
    engine_heartbeat(engine, NO_INDEX);
    buffers_release(&buffers);
}
