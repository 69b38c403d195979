#include "engine/race.h"

#include "analysis/statistics.h"
#include "analysis/verdict.h"
#include "engine/stopping.h"
#include "engine/tails.h"

enum { FIXED_COUNT_ROUNDS = 10 };

/* With a fixed count, the share of the budget that one turn may take. */
static const double FIXED_TURN_SHARE = 0.1;

/* So that a pause of a millisecond leaves room for the hundreds of calls that a tail needs. */
static const double IDLE_BUDGET_FACTOR = 8;

bool are_of_one_group(const struct prepared_candidate *a, const struct prepared_candidate *b)
{
    return is_same_group(a->row, b->row);
}

static struct sampling_state sampling_state_of(struct prepared_candidate *const *racing, int index)
{
    struct prepared_candidate *prepared = racing[index];
    struct sampling_state state = {
        .side = prepared->candidate->side,
        .is_library = prepared->candidate->info.kind == XO_LIBRARY,
        .lacks_warm_up = candidate_lacks_warm_up(prepared),
        .has_threads = candidate_may_use_threads(prepared),
        .turns = (int)prepared->turns.count,
        .calls = prepared->calls,
        .spent_s = prepared->spent_s,
    };
    while (state.group < index && !are_of_one_group(racing[state.group], prepared))
        state.group++;
    while (racing[state.backend]->backend != prepared->backend)
        state.backend++;
    if (state.turns > 0)
        state.time_s = median_of_turns(prepared->turns.values, prepared->turns.count);
    return state;
}

static xo_status take_watched_turn(struct prepared_candidate *prepared, uint64_t units,
                                   double longest_s, struct throttle_watch *watch)
{
    const double spent_s = prepared->spent_s;
    XO_TRY(candidate_take_turn(prepared, units, longest_s));
    if (prepared->candidate->side == XO_GPU)
        watch_after_turn(watch, prepared->buffers->engine, prepared->spent_s - spent_s,
                         prepared->turns.count >= MIN_ROUNDS);
    return xo_ok();
}

static bool may_spin(const struct prepared_candidate *prepared)
{
    return prepared->is_plugin || prepared->candidate->setting.threads > 1 ||
           (prepared->candidate->side == XO_GPU && (prepared->backend->traits & XO_SYNCHRONOUS));
}

/* Half of the usual warm-up is there to outlast the spinning of the turn before. */
static double warm_up_after(const struct prepared_candidate *previous)
{
    return previous == NULL || may_spin(previous) ? XO_WARM_UP_S : XO_WARM_UP_S / 2;
}

static xo_status sample_until_known(struct prepared_candidate *const *racing, int count,
                                    const struct race_request *request,
                                    struct throttle_watch *watch)
{
    const struct policy *policy = &request->policy;
    const bool is_idle = count > 0 && racing[0]->buffers->scenario.idle_s > 0;
    const double budget_s = policy->budget_s * (is_idle ? IDLE_BUDGET_FACTOR : 1);
    const struct sampling_limits limits = {.budget_s = budget_s,
                                           .tie = policy->tie,
                                           .is_repeat = request->attempt > 1,
                                           .is_brief = count > 0 && racing[0]->is_hurried,
                                           .is_for_fit = request->is_for_fit};
    const struct prepared_candidate *previous = NULL;
    for (bool is_going = true; is_going;) {
        struct sampling_state states[MAX_CANDIDATES];
        for (int i = 0; i < count; i++)
            states[i] = sampling_state_of(racing, i);
        decide_next_round(states, count, limits);
        is_going = false;
        for (int i = 0; i < count; i++) {
            if (!states[i].goes_on)
                continue;
            if (states[i].starts_over) {
                candidate_clear_samples(racing[i]);
                racing[i]->warm_up_s = THREADS_WARM_UP_S;
            } else if (racing[i]->is_in_search && !may_spin(racing[i])) {
                racing[i]->warm_up_s = warm_up_after(previous);
            }
            XO_TRY(take_watched_turn(racing[i], 0, states[i].longest_turn_s, watch));
            previous = racing[i];
            is_going = true;
        }
    }
    return xo_ok();
}

static xo_status sample_fixed_count(struct prepared_candidate *const *racing, int count,
                                    const struct policy *policy, struct throttle_watch *watch)
{
    for (uint64_t round = 0; round < FIXED_COUNT_ROUNDS; round++) {
        for (int i = 0; i < count; i++) {
            const uint64_t per_unit = racing[i]->buffers->calls_per_unit;
            const uint64_t total = ((uint64_t)policy->iterations + per_unit - 1) / per_unit;
            const uint64_t units = (total + round) / FIXED_COUNT_ROUNDS;
            if (units > 0)
                XO_TRY(take_watched_turn(racing[i], units, FIXED_TURN_SHARE * policy->budget_s,
                                         watch));
        }
    }
    return xo_ok();
}

static xo_status sample_tails(struct prepared_candidate *const *racing, int count,
                              const struct policy *policy, struct throttle_watch *watch)
{
    for (bool is_going = true; is_going;) {
        is_going = false;
        for (int i = 0; i < count; i++) {
            const uint64_t calls = next_tail_calls(racing[i], policy);
            if (calls > 0)
                XO_TRY(take_watched_turn(racing[i], calls, FIXED_TURN_SHARE * policy->budget_s,
                                         watch));
            is_going = is_going || calls > 0;
        }
    }
    return xo_ok();
}

xo_status sample_rounds(struct prepared_candidate *all_prepared, const struct race_request *request,
                        struct throttle_watch *watch)
{
    struct prepared_candidate *racing[MAX_CANDIDATES];
    int count = 0;
    for (int i = 0; i < request->count; i++)
        if (all_prepared[i].is_racing)
            racing[count++] = &all_prepared[i];
    XO_TRY(request->policy.iterations > 0
               ? sample_fixed_count(racing, count, &request->policy, watch)
               : sample_until_known(racing, count, request, watch));
    if (request->times_tails && request->attempt == 1 && request->policy.iterations == 0)
        XO_TRY(sample_tails(racing, count, &request->policy, watch));
    /* For a race of too few turns to have had its reading. */
    for (int i = 0; i < count; i++)
        if (racing[i]->candidate->side == XO_GPU)
            watch_after_turn(watch, racing[i]->buffers->engine, 0, true);
    return xo_ok();
}
