#include "engine/stopping.h"

#include <math.h>

/* How much sampling a candidate is due. With fewer than six turns, not even the extremes hold the
 * median with 95% confidence. */
static const struct {
    int fewest_turns, most_turns;
    double budget_share;
    double tight_factor; /* from the interval's low end to its high end */
} DUES[] = {
    [ROLE_LOSER] = {HEAT_ROUNDS, HEAT_ROUNDS, 0.05, INFINITY},
    [ROLE_CONTENDER] = {6, 12, 0.25, 1.15},
    [ROLE_CLOSE] = {12, 20, 1, 1.06},
};

/* Beyond the tie band, the factor within which the two sides are close. */
static const double CLOSE_FACTOR = 1.15;
/* Where the sides are close, a candidate stays in while its best turns are this near its leader.
 * Elsewhere it stays only while they are ahead by more than a rounding. */
static const double CLOSE_REACH = 1.05, FAR_REACH = 0.97;

static const struct standing *leader_of(const struct standing *standings, int count, int group)
{
    const struct standing *leader = NULL;
    for (const struct standing *other = standings; other < standings + count; other++)
        if (other->group == group && (leader == NULL || other->time_s.value < leader->time_s.value))
            leader = other;
    return leader;
}

static bool has_near_rival(const struct standing *standings, int count, const struct standing *own,
                           double tie)
{
    const double reach = (1 + tie) * CLOSE_FACTOR;
    for (const struct standing *rival = standings; rival < standings + count; rival++)
        if (rival->side != own->side && own->time_s.low < reach * rival->time_s.value &&
            rival->time_s.low < reach * own->time_s.value &&
            rival == leader_of(standings, count, rival->group))
            return true;
    return false;
}

static enum role role_of(const struct standing *standings, int count, const struct standing *own,
                         double tie)
{
    const struct standing *leader = leader_of(standings, count, own->group);
    if (own->time_s.low <= CLOSE_REACH * leader->time_s.value &&
        (has_near_rival(standings, count, leader, tie) ||
         has_near_rival(standings, count, own, tie)))
        return ROLE_CLOSE;
    return own == leader || own->time_s.low < FAR_REACH * leader->time_s.value ? ROLE_CONTENDER
                                                                               : ROLE_LOSER;
}

static bool has_time_left(const struct standing *own, double budget_s)
{
    return own->spent_s < DUES[own->role].budget_share * budget_s ||
           (own->role == ROLE_CLOSE && own->turns < DUES[ROLE_CONTENDER].fewest_turns);
}

static bool wants_more(const struct standing *own, bool is_repeat)
{
    const bool is_loose = (is_repeat || own->role != ROLE_CLOSE) &&
                          own->time_s.high > DUES[own->role].tight_factor * own->time_s.low;
    return own->calls < DUE_CALLS ||
           own->turns < (is_loose ? DUES[own->role].most_turns : DUES[own->role].fewest_turns);
}

void decide_next_round(struct standing *standings, int count, struct stakes stakes)
{
    const double budget_s = stakes.budget_s;
    bool is_close_race_open = false;
    for (struct standing *own = standings; own < standings + count; own++) {
        const bool is_in_heats = own->turns < HEAT_ROUNDS;
        own->role = is_in_heats ? ROLE_LOSER : role_of(standings, count, own, stakes.tie);
        own->goes_on =
            is_in_heats || (has_time_left(own, budget_s) && wants_more(own, stakes.is_repeat));
        own->longest_turn_s =
            DUES[own->role].budget_share * budget_s / DUES[own->role].fewest_turns;
        is_close_race_open = is_close_race_open || (own->role == ROLE_CLOSE && own->goes_on);
    }
    /* Close rivals stop together, so that drift hits them alike. */
    for (struct standing *own = standings; own < standings + count; own++)
        if (own->role == ROLE_CLOSE && is_close_race_open)
            own->goes_on = has_time_left(own, budget_s);
}

/* Work this long nearly always wants many threads, so the search starts from the most. */
static const double LONG_WORK_S = 200e-6;

/* Stops once the cost of the threads alone, which only grows, exceeds the best time: twice in a
 * row, so that one disturbed count does not hide those above it. */
static int next_upwards(const int *threads, const double *time_s, int count)
{
    double best_s = time_s[0];
    for (int i = 1, hopeless = 0; i < count && hopeless < 2; i++) {
        if (isnan(time_s[i]))
            return i;
        hopeless = time_s[i] - time_s[0] / threads[i] > 1.2 * best_s ? hopeless + 1 : 0;
        best_s = fmin(best_s, time_s[i]);
    }
    return -1;
}

/* Stops once fewer threads are clearly slower than more. */
static int next_downwards(const double *time_s, int count)
{
    double best_s = INFINITY;
    for (int i = count - 1; i > 0; i--) {
        if (isnan(time_s[i]))
            return i;
        if (time_s[i] > 1.2 * best_s && best_s < time_s[0])
            return -1;
        best_s = fmin(best_s, time_s[i]);
    }
    return -1;
}

int next_thread_count(const int *threads, const double *time_s, int count)
{
    if (isnan(time_s[0]))
        return 0;
    if (time_s[0] < LEAST_FORK_S)
        return -1;
    return time_s[0] < LONG_WORK_S ? next_upwards(threads, time_s, count)
                                   : next_downwards(time_s, count);
}
