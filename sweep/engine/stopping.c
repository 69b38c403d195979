#include "engine/stopping.h"

#include <math.h>

/* How long a candidate is sampled. With fewer than six turns, even the range from the fastest to
 * the slowest does not hold the median with 95% confidence. */
struct sampling_rule {
    int min_turns, max_turns;
    double budget_share;
    double tight_factor; /* from the interval's low end to its high end */
};

static const struct sampling_rule FULL_RULES[] = {
    [ROLE_LOSER] = {MIN_ROUNDS, MIN_ROUNDS, 0.05, INFINITY},
    [ROLE_CONTENDER] = {6, 12, 0.25, 1.15},
    [ROLE_CLOSE] = {12, 20, 1, 1.06},
};
static const struct sampling_rule BRIEF_RULES[] = {
    [ROLE_LOSER] = {MIN_ROUNDS, MIN_ROUNDS, 0.01, INFINITY},
    [ROLE_CONTENDER] = {MIN_ROUNDS, 4, 0.05, 1.15},
    [ROLE_CLOSE] = {5, 12, 0.25, 1.06},
};
/* In a brief race, a candidate gets no second turn if its first is this far behind in its group:
 * by the first factor if the other side is within the third, and otherwise by the second. */
static const double HOPELESS_IF_NEAR = 1.7, HOPELESS_IF_FAR = 1.3, NEAR_FACTOR = 2.5;
/* Nor does a call this long whose verdict even a single turn's interval leaves clear. */
static const double VERY_LONG_CALL_S = 0.4, CLEAR_FACTOR = 5;

/* Beyond the tie band, the factor within which the two sides are close. */
static const double CLOSE_FACTOR = 1.15;
/* Where the sides are close, a candidate is sampled further while its best turns are within the
 * first factor of its group's fastest; elsewhere, within the second. */
static const double CLOSE_REACH = 1.05, FAR_REACH = 0.97;

/* Within this factor of the other side, threads need their full warm-up. */
static const double WARM_UP_REACH = 1.7;

static const struct sampling_state *leader_of(const struct sampling_state *states, int count,
                                              int group)
{
    const struct sampling_state *leader = NULL;
    for (const struct sampling_state *other = states; other < states + count; other++)
        if (other->group == group && (leader == NULL || other->time_s.value < leader->time_s.value))
            leader = other;
    return leader;
}

/* Whether a verdict may set the two against each other. A GPU's own kernels meet only the fastest
 * of the CPU's groups. */
static bool are_rivals(const struct sampling_state *states, int count,
                       const struct sampling_state *a, const struct sampling_state *b)
{
    const struct sampling_state *cpu = a->side == XO_CPU ? a : b, *gpu = cpu == a ? b : a;
    if (a->side == b->side)
        return false;
    for (const struct sampling_state *other = states; other < states + count; other++)
        if (!gpu->is_library && other->side == XO_CPU && other->group != cpu->group &&
            MAX_SETTLING_FACTOR * other->time_s.high < cpu->time_s.low)
            return false;
    return true;
}

static bool has_near_rival(const struct sampling_state *states, int count,
                           const struct sampling_state *own, double tie)
{
    const double reach = (1 + tie) * CLOSE_FACTOR;
    for (const struct sampling_state *rival = states; rival < states + count; rival++)
        if (own->time_s.low < reach * rival->time_s.value &&
            rival->time_s.low < reach * own->time_s.value &&
            rival == leader_of(states, count, rival->group) &&
            are_rivals(states, count, own, rival))
            return true;
    return false;
}

static enum role role_of(const struct sampling_state *states, int count,
                         const struct sampling_state *own, double tie)
{
    const struct sampling_state *leader = leader_of(states, count, own->group);
    if (own->time_s.low <= CLOSE_REACH * leader->time_s.value &&
        (has_near_rival(states, count, leader, tie) || has_near_rival(states, count, own, tie)))
        return ROLE_CLOSE;
    return own == leader || own->time_s.low < FAR_REACH * leader->time_s.value ? ROLE_CONTENDER
                                                                               : ROLE_LOSER;
}

/* The least factor between it and a leader of the other side. */
static double distance_to_rivals(const struct sampling_state *states, int count,
                                 const struct sampling_state *own)
{
    double least = INFINITY;
    for (const struct sampling_state *rival = states; rival < states + count; rival++)
        if (rival == leader_of(states, count, rival->group) &&
            are_rivals(states, count, own, rival))
            least = fmin(least, fabs(log(rival->time_s.value / own->time_s.value)));
    return exp(least);
}

static bool all_had_a_turn(const struct sampling_state *states, int count)
{
    for (const struct sampling_state *each = states; each < states + count; each++)
        if (each->turns == 0)
            return false;
    return true;
}

/* A race without one may be set against recorded GPU times later, and those may be near. */
static bool has_gpu_side(const struct sampling_state *states, int count)
{
    for (const struct sampling_state *each = states; each < states + count; each++)
        if (each->side == XO_GPU)
            return true;
    return false;
}

/* Among its settings with threads. One that has had its warm-up stays ahead until all its turns are
 * beaten. */
static bool leads_its_backend(const struct sampling_state *states, int count,
                              const struct sampling_state *own)
{
    for (const struct sampling_state *other = states; other < states + count; other++)
        if (other->backend == own->backend && other->has_threads &&
            (other->lacks_warm_up ? other->time_s.value : other->time_s.low) < own->time_s.value)
            return false;
    return true;
}

static bool needs_warm_up(const struct sampling_state *states, int count,
                          const struct sampling_state *own)
{
    const struct sampling_state *leader = leader_of(states, count, own->group);
    return own->lacks_warm_up && all_had_a_turn(states, count) &&
           own->time_s.value <= MAX_SETTLING_FACTOR * leader->time_s.value &&
           leads_its_backend(states, count, own) &&
           (!has_gpu_side(states, count) ||
            distance_to_rivals(states, count, leader) < WARM_UP_REACH);
}

static bool needs_second_turn(const struct sampling_state *states, int count,
                              const struct sampling_state *own, bool is_for_fit)
{
    if (!all_had_a_turn(states, count))
        return false; /* not yet */
    const struct sampling_state *leader = leader_of(states, count, own->group);
    const double distance = distance_to_rivals(states, count, leader);
    if (distance < NEAR_FACTOR)
        return own->time_s.value <= HOPELESS_IF_NEAR * leader->time_s.value;
    if ((is_for_fit && has_gpu_side(states, count)) ||
        (own->time_s.value > VERY_LONG_CALL_S && distance > CLEAR_FACTOR && isfinite(distance)))
        return false;
    return own->time_s.value <= HOPELESS_IF_FAR * leader->time_s.value;
}

static bool has_time_left(const struct sampling_state *own, const struct sampling_rule *rules,
                          double budget_s)
{
    return own->spent_s < rules[own->role].budget_share * budget_s ||
           (own->role == ROLE_CLOSE && own->turns < rules[ROLE_CONTENDER].min_turns);
}

static bool wants_more(const struct sampling_state *own, const struct sampling_rule *rules,
                       bool is_repeat)
{
    const bool is_loose = (is_repeat || own->role != ROLE_CLOSE) &&
                          own->time_s.high > rules[own->role].tight_factor * own->time_s.low;
    return (own->calls < MIN_CALLS && rules != BRIEF_RULES) ||
           own->turns < (is_loose ? rules[own->role].max_turns : rules[own->role].min_turns);
}

void decide_next_round(struct sampling_state *states, int count, struct sampling_limits limits)
{
    const double budget_s = limits.budget_s;
    const struct sampling_rule *rules = limits.is_brief ? BRIEF_RULES : FULL_RULES;
    bool is_close_race_open = false;
    for (struct sampling_state *own = states; own < states + count; own++) {
        const bool is_in_first_rounds = own->turns < MIN_ROUNDS;
        own->role = is_in_first_rounds ? ROLE_LOSER : role_of(states, count, own, limits.tie);
        own->goes_on = is_in_first_rounds || (has_time_left(own, rules, budget_s) &&
                                              wants_more(own, rules, limits.is_repeat));
        if (limits.is_brief && own->turns == 1)
            own->goes_on = needs_second_turn(states, count, own, limits.is_for_fit);
        own->starts_over = needs_warm_up(states, count, own);
        own->goes_on = own->goes_on || own->starts_over;
        own->longest_turn_s = rules[own->role].budget_share * budget_s / rules[own->role].min_turns;
        is_close_race_open = is_close_race_open || (own->role == ROLE_CLOSE && own->goes_on);
    }
    /* Close rivals stop together, so that drift hits them alike. */
    for (struct sampling_state *own = states; own < states + count; own++)
        if (own->role == ROLE_CLOSE && is_close_race_open)
            own->goes_on = own->starts_over || has_time_left(own, rules, budget_s);
}

/* Work this long nearly always wants many threads, so the search starts from the most. */
static const double LONG_WORK_S = 200e-6;

/* Stops once the cost of the threads alone, which only grows, exceeds the best time: twice in a
 * row, so that one disturbed count does not hide those above it. */
static int next_upwards(const int *threads, const double *time_s, int count)
{
    double best_s = time_s[0];
    for (int i = 1, slow_in_a_row = 0; i < count && slow_in_a_row < 2; i++) {
        if (isnan(time_s[i]))
            return i;
        slow_in_a_row = time_s[i] - time_s[0] / threads[i] > 1.2 * best_s ? slow_in_a_row + 1 : 0;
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
    if (time_s[0] < MIN_FORK_S)
        return -1;
    return time_s[0] < LONG_WORK_S ? next_upwards(threads, time_s, count)
                                   : next_downwards(time_s, count);
}
