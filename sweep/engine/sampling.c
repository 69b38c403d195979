#include "engine/sampling.h"

#include "analysis/statistics.h"
#include "engine/stopping.h"

enum { FIXED_COUNT_ROUNDS = 10 };

/* For turns that no stopping rule sizes: the share of the budget that one may take. */
static const double ROUGH_TURN_SHARE = 0.01, FIXED_TURN_SHARE = 0.1;

/* So that a pause of a millisecond leaves room for the hundreds of calls that a tail needs. */
static const double IDLE_BUDGET_FACTOR = 8;

bool are_of_one_group(const struct entrant *a, const struct entrant *b)
{
    return a->candidate->side == b->candidate->side &&
           (a->candidate->side == XO_CPU ||
            strcmp(a->candidate->backend, b->candidate->backend) == 0);
}

static struct standing standing_of(struct entrant *const *racers, int index)
{
    struct entrant *entrant = racers[index];
    struct standing standing = {
        .side = entrant->candidate->side,
        .turns = (int)entrant->turns.count,
        .calls = entrant->calls,
        .spent_s = entrant->spent_s,
    };
    while (!are_of_one_group(racers[standing.group], entrant))
        standing.group++;
    if (standing.turns > 0)
        standing.time_s = median_of_turns(entrant->turns.values, entrant->turns.count);
    return standing;
}

static xo_status take_watched_turn(struct entrant *entrant, uint64_t units, double longest_s,
                                   struct throttle_watch *watch)
{
    const double spent_s = entrant->spent_s;
    XO_TRY(entrant_take_turn(entrant, units, longest_s));
    if (entrant->candidate->side == XO_GPU)
        watch_after_turn(watch, entrant->buffers->rig, entrant->spent_s - spent_s,
                         entrant->turns.count >= HEAT_ROUNDS);
    return xo_ok();
}

static xo_status sample_until_known(struct entrant *const *racers, int count,
                                    const struct order *order, struct throttle_watch *watch)
{
    const struct policy *policy = &order->policy;
    const bool is_idle = count > 0 && racers[0]->buffers->scenario.idle_s > 0;
    const double budget_s = policy->budget_s * (is_idle ? IDLE_BUDGET_FACTOR : 1);
    for (bool is_going = true; is_going;) {
        struct standing standings[MOST_CANDIDATES];
        for (int i = 0; i < count; i++)
            standings[i] = standing_of(racers, i);
        decide_next_round(standings, count,
                          (struct stakes){budget_s, policy->tie, order->attempt > 1});
        is_going = false;
        for (int i = 0; i < count; i++) {
            if (standings[i].goes_on)
                XO_TRY(take_watched_turn(racers[i], 0, standings[i].longest_turn_s, watch));
            is_going = is_going || standings[i].goes_on;
        }
    }
    return xo_ok();
}

static xo_status sample_fixed_count(struct entrant *const *racers, int count,
                                    const struct policy *policy, struct throttle_watch *watch)
{
    for (uint64_t round = 0; round < FIXED_COUNT_ROUNDS; round++) {
        for (int i = 0; i < count; i++) {
            const uint64_t per_unit = racers[i]->buffers->calls_per_unit;
            const uint64_t total = ((uint64_t)policy->iterations + per_unit - 1) / per_unit;
            const uint64_t units = (total + round) / FIXED_COUNT_ROUNDS;
            if (units > 0)
                XO_TRY(take_watched_turn(racers[i], units, FIXED_TURN_SHARE * policy->budget_s,
                                         watch));
        }
    }
    return xo_ok();
}

xo_status sample_rounds(struct entrant *entrants, const struct order *order,
                        struct throttle_watch *watch)
{
    struct entrant *racers[MOST_CANDIDATES];
    int count = 0;
    for (int i = 0; i < order->count; i++)
        if (entrants[i].is_racing)
            racers[count++] = &entrants[i];
    XO_TRY(order->policy.iterations > 0 ? sample_fixed_count(racers, count, &order->policy, watch)
                                        : sample_until_known(racers, count, order, watch));
    /* For a race of too few turns to have had its reading. */
    for (int i = 0; i < count; i++)
        if (racers[i]->candidate->side == XO_GPU)
            watch_after_turn(watch, racers[i]->buffers->rig, 0, true);
    return xo_ok();
}

xo_status sample_roughly(struct entrant *entrant, const struct policy *policy, double *time_s)
{
    for (int turn = 0; turn < HEAT_ROUNDS; turn++)
        XO_TRY(entrant_take_turn(entrant, 0, ROUGH_TURN_SHARE * policy->budget_s));
    /* The best turn: one disturbance must not cost the CPU its best thread count. */
    *time_s = quantile(entrant->turns.values, entrant->turns.count, 0);
    entrant_forget_turns(entrant);
    return xo_ok();
}
