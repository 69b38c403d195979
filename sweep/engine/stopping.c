#include "engine/stopping.h"

#include <math.h>

enum {
    DUE_CALLS = 200,
    FEWEST_TURNS = 6, /* with fewer, not even the extremes hold the median with 95% confidence */
    FEWEST_CLOSE_TURNS = 12,
    MOST_TURNS = 17,
    MOST_CLOSE_TURNS = 40
};

/* A candidate has lost once even its best turns are this far behind its group's leader. */
static const double LOSING_FACTOR = 1.15;
/* Beyond the tie band, the factor within which the two sides are close. */
static const double CLOSE_FACTOR = 1.25;
/* An interval this tight is within what processes differ by anyway. */
static const double TIGHT_FACTOR = 1.04;

static bool has_lost(const struct standing *standings, int count, const struct standing *own)
{
    for (int i = 0; i < count; i++)
        if (standings[i].group == own->group &&
            own->time_s.low > LOSING_FACTOR * standings[i].time_s.value)
            return true;
    return false;
}

static bool is_close(const struct standing *standings, int count, const struct standing *own,
                     double tie)
{
    const double reach = (1 + tie) * CLOSE_FACTOR;
    for (const struct standing *rival = standings; rival < standings + count; rival++)
        if (rival->side != own->side && own->time_s.low < reach * rival->time_s.high &&
            rival->time_s.low < reach * own->time_s.high && !has_lost(standings, count, rival))
            return true;
    return false;
}

static bool wants_more(const struct standing *own, bool is_close_race)
{
    if (own->calls < DUE_CALLS || own->turns < (is_close_race ? FEWEST_CLOSE_TURNS : FEWEST_TURNS))
        return true;
    return own->time_s.high > TIGHT_FACTOR * own->time_s.low &&
           own->turns < (is_close_race ? MOST_CLOSE_TURNS : MOST_TURNS);
}

void decide_next_round(struct standing *standings, int count, double budget_s, double tie)
{
    bool is_open = false;
    for (struct standing *own = standings; own < standings + count; own++) {
        if (own->turns < HEAT_ROUNDS || has_lost(standings, count, own))
            continue;
        const bool is_close_race = is_close(standings, count, own, tie);
        own->goes_on = own->spent_s < budget_s || (is_close_race && own->turns < FEWEST_TURNS);
        is_open = is_open || (own->goes_on && wants_more(own, is_close_race));
    }
    for (struct standing *own = standings; own < standings + count; own++) {
        if (own->turns < HEAT_ROUNDS)
            own->goes_on = true;
        else if (has_lost(standings, count, own))
            own->goes_on = own->calls < DUE_CALLS && own->spent_s < budget_s / 10;
        else /* Contenders stop together, so that drift hits them alike. */
            own->goes_on = own->goes_on && is_open;
    }
}

/* No team of threads starts and joins in less. */
static const double LEAST_FORK_S = 1e-6;
/* Work this long nearly always wants many threads, so the search starts from the most. */
static const double LONG_WORK_S = 200e-6;

/* Stops once the cost of the threads alone, which only grows, exceeds the best time. */
static int next_upwards(const int *threads, const double *time_s, int count)
{
    double best_s = time_s[0];
    for (int i = 1; i < count; i++) {
        if (isnan(time_s[i]))
            return i;
        if (time_s[i] - time_s[0] / threads[i] > 1.2 * best_s)
            return -1;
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
