/* All of this works on logarithms: x is that of the size, and y that of the speed-up. */
#include "analysis/fit.h"

#include "analysis/regression.h"
#include "base/memory.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* A line is fitted to the sizes within this factor of the crossover, or as far as it takes to reach
 * a win or POINTS_PER_SIDE sizes on each side. Over more, curves bend. */
static const double WINDOW_FACTOR = 1.45, WINDOW_SLACK = 1.15;
/* In standard deviations: the evidence that an island needs, and that makes one win certain. */
static const double ISLAND_DEVIATIONS = 3, CLEAR_DEVIATIONS = 3;
/* A neighbour supports a win if it leans the same way with 95% confidence. */
static const double SUPPORT_DEVIATIONS = 1.645;
/* Added for a CPU time with a caveat, such as that the machine was slow. */
static const double DOUBTED_DEVIATION = 0.1;
static const double SCAN_STEP = 0.002;
enum { RECENTRINGS = 3, POINTS_PER_SIDE = 3 };

/* Consecutive wins of one side, with any undecided sizes between them. */
struct streak {
    size_t first, last; /* points */
    enum winner winner;
    double evidence; /* the sum of their squared deviations from a tie */
};

struct samples_of_curve {
    struct point *points;
    size_t count;
    struct streak *streaks;
    size_t streak_count;
};

/* How far beyond `band` the point lies on the winner's side, in standard deviations. */
static double deviations(const struct point *point, enum winner winner, double band)
{
    return ((winner == WINNER_GPU ? point->y : -point->y) - band) /
           sqrt(point->variance + pow(SIZE_SCATTER, 2) + pow(PROCESS_SCATTER, 2));
}

/* A disturbed race can look like a certain win. `beyond`, the next size away from the crossover,
 * then leans the other way. */
static bool is_clear_win(const struct point *point, const struct point *beyond, enum winner winner)
{
    return deviations(point, winner, 0) >= CLEAR_DEVIATIONS && deviations(beyond, winner, 0) >= 0;
}

static double deviation_of(struct estimate estimate)
{
    return log(estimate.high / estimate.low) / (2 * 1.96);
}

static void add_win(struct samples_of_curve *samples, size_t at, enum winner winner, double tie)
{
    if (samples->streak_count == 0 || samples->streaks[samples->streak_count - 1].winner != winner)
        APPEND(samples->streaks, samples->streak_count, ((struct streak){at, at, winner, 0}));
    struct streak *streak = &samples->streaks[samples->streak_count - 1];
    streak->last = at;
    streak->evidence += pow(deviations(&samples->points[at], winner, log1p(tie)), 2);
}

/* If a side's best candidate has a disturbed race, a slower one leads in its place. So where the
 * leader differs from those at both neighbouring sizes, this is by how much it is slower than both.
 */
static double stand_in_excess(const struct measurement *before, const struct measurement *row,
                              const struct measurement *after)
{
    if (is_same_candidate(row, before) || is_same_candidate(row, after))
        return 0;
    return fmax(log(row->time_s.value / fmax(before->time_s.value, after->time_s.value)), 0);
}

struct judged_race {
    const struct race *race;
    struct verdict verdict;
};

static struct point point_of(const struct judged_race *judged, bool has_neighbours)
{
    const struct verdict *verdict = &judged->verdict;
    struct point point = {
        .x = log(fmax((double)judged->race->key.size, 1)),
        .y = log(verdict->speedup.value),
        .variance = pow(deviation_of(verdict->speedup), 2) +
                    (has_caveats(&verdict->cpu->notes) ? pow(DOUBTED_DEVIATION, 2) : 0),
        /* Estimates that lie between the same recorded sizes are off alike. */
        .bias = measurement_is_estimated(verdict->gpu) ? deviation_of(verdict->gpu->time_s) : 0,
        .process = verdict->cpu->process > 0 ? verdict->cpu->process : judged->race->attempt};
    /* What a second attempt finds again is no disturbance. */
    if (has_neighbours && judged->race->attempt == 1) {
        const struct verdict *before = &judged[-1].verdict, *after = &judged[1].verdict;
        point.variance += pow(stand_in_excess(before->cpu, verdict->cpu, after->cpu), 2) +
                          pow(stand_in_excess(before->gpu, verdict->gpu, after->gpu), 2);
    }
    return point;
}

static struct samples_of_curve take_samples(const struct curve *curve, const char *backend,
                                            struct fit *fit)
{
    struct samples_of_curve samples = {0};
    struct judged_race *judged = allocate_zeroed(curve->race_count, sizeof *judged);
    size_t count = 0;
    for (size_t i = 0; i < curve->race_count; i++) {
        judged[count] =
            (struct judged_race){curve->races[i], race_verdict(curve->races[i], backend)};
        count += judged[count].verdict.winner != WINNER_UNMEASURED;
    }
    for (size_t i = 0; i < count; i++) {
        const struct race *race = judged[i].race;
        const enum winner winner = judged[i].verdict.winner;
        APPEND(samples.points, samples.count, point_of(&judged[i], i > 0 && i + 1 < count));
        fit->size_from = i == 0 ? race->key.size : fit->size_from;
        fit->size_to = race->key.size;
        if (fit->first_winner != WINNER_UNSURE)
            fit->first_winner = winner;
        if (!is_decisive(winner))
            continue;
        fit->won_from = samples.streak_count == 0 ? race->key.size : fit->won_from;
        fit->won_to = race->key.size;
        add_win(&samples, i, winner, race->tie);
    }
    free(judged);
    return samples;
}

/* Near a crossover, chance makes the winners alternate. The weakest such streak goes first, and its
 * two neighbours become one. */
static void drop_chance_islands(struct samples_of_curve *samples)
{
    struct streak *streaks = samples->streaks;
    while (samples->streak_count > 2) {
        size_t weakest = 1;
        for (size_t i = 2; i + 1 < samples->streak_count; i++)
            weakest = streaks[i].evidence < streaks[weakest].evidence ? i : weakest;
        if (streaks[weakest].evidence >= pow(ISLAND_DEVIATIONS, 2) &&
            samples->streak_count <= MAX_CROSSOVERS + 1)
            return;
        streaks[weakest - 1].last = streaks[weakest + 1].last;
        streaks[weakest - 1].evidence += streaks[weakest + 1].evidence;
        samples->streak_count -= 2;
        memmove(&streaks[weakest], &streaks[weakest + 2],
                (samples->streak_count - weakest) * sizeof *streaks);
    }
}

/* The points that bear on one crossover, from `first` to `last`. It lies between `clear_below` and
 * `clear_above`, which are certain wins or else the ends. */
struct surroundings {
    struct point *first, *clear_below, *last_below, *first_above, *clear_above, *last;
};

static double middle_x(const struct point *points, const struct streak *streak)
{
    return (points[streak->first].x + points[streak->last].x) / 2;
}

/* An island gives half of its sizes to each of its two crossovers. */
static struct surroundings surroundings_of(const struct samples_of_curve *samples, size_t index)
{
    struct point *points = samples->points;
    const struct streak *below = &samples->streaks[index], *above = below + 1;
    struct surroundings near = {points,
                                &points[below->last],
                                &points[below->last],
                                &points[above->first],
                                &points[above->first],
                                &points[samples->count - 1]};
    while (index > 0 && near.first->x < middle_x(points, below))
        near.first++;
    while (index + 2 < samples->streak_count && near.last->x > middle_x(points, above))
        near.last--;
    while (near.clear_below > near.first &&
           !is_clear_win(near.clear_below, near.clear_below - 1, below->winner))
        near.clear_below--;
    while (near.clear_above < near.last &&
           !is_clear_win(near.clear_above, near.clear_above + 1, above->winner))
        near.clear_above++;
    return near;
}

/* `centre` lies between the two clear wins. */
static struct line line_around(const struct surroundings *near, double centre, int points_per_side)
{
    struct point *first = near->clear_above, *last = near->clear_below;
    while (first > near->clear_below && first->x >= centre)
        first--;
    while (last < near->clear_above && last->x <= centre)
        last++;
    for (int i = 1; i < points_per_side && first > near->last_below; i++)
        first--;
    for (int i = 1; i < points_per_side && last < near->first_above; i++)
        last++;
    const double reach =
        fmax(log(WINDOW_FACTOR), WINDOW_SLACK * fmax(centre - first->x, last->x - centre));
    while (first > near->first && first[-1].x > centre - reach)
        first--;
    while (last < near->last && last[1].x < centre + reach)
        last++;
    return fit_line(first, (size_t)(last - first) + 1, centre, reach);
}

/* The furthest x on the way to `limit` at which the line may still be at a tie. */
static double interval_end(const struct line *line, double x, double limit)
{
    const double step = copysign(SCAN_STEP, limit - x);
    while (fabs(limit - x) > SCAN_STEP && fabs(line_at(line, x)) <= line_margin_at(line, x))
        x += step;
    return fabs(limit - x) > SCAN_STEP ? x : limit;
}

/* `nearer` is the neighbour on the side of the crossover. */
static bool is_supported_win(const struct point *win, const struct point *nearer,
                             enum winner winner)
{
    return deviations(win, winner, 0) >= CLEAR_DEVIATIONS &&
           deviations(nearer, winner, 0) > SUPPORT_DEVIATIONS;
}

/* Where a curve bends sharply, as at a cache's edge, the line follows the flat part and overshoots.
 * It then gives one side sizes that the other side wins: two in a row, by two standard deviations,
 * or one supported win. */
static bool overshoots(const struct surroundings *near, enum winner winner_above, double root)
{
    const enum winner winner_below = winner_above == WINNER_GPU ? WINNER_CPU : WINNER_GPU;
    const struct point *above = near->first_above, *below = near->last_below;
    return (above < near->last && above[1].x < root &&
            deviations(above + 1, winner_above, 0) > 2) ||
           (below > near->first && below[-1].x > root &&
            deviations(below - 1, winner_below, 0) > 2) ||
           (above->x < root && is_supported_win(above, above - 1, winner_above)) ||
           (below->x > root && is_supported_win(below, below + 1, winner_below));
}

static double root_between(const struct point *below, const struct point *above)
{
    return below->x + (above->x - below->x) * below->y / (below->y - above->y);
}

/* Over sizes as far apart as powers of two the curve bends, and a line can pass on the wrong side
 * of the one undecided size. There the two sizes between which it passes 1 give the estimate. */
static void interpolate_if_sparse(const struct surroundings *near, struct estimate *size)
{
    const struct point *below = near->last_below;
    if (near->first_above > below + 2)
        return;
    below += (below[1].y > 0) == (below->y > 0);
    if (below[1].x - below->x <= log(WINDOW_FACTOR))
        return;
    const double x = root_between(below, below + 1);
    const double slope = (below[1].y - below->y) / (below[1].x - below->x);
    const double margin = 1.96 * sqrt(fmin(below->variance, below[1].variance)) / fabs(slope);
    *size = (struct estimate){exp(x), fmin(size->low, round(exp(fmax(x - margin, below->x)))),
                              fmax(size->high, round(exp(fmin(x + margin, below[1].x))))};
}

/* Estimates between the same recorded sizes are off alike. So if they are all that lies between the
 * two wins, they do not narrow the interval, however many there are. */
static void widen_over_estimates(const struct surroundings *near, struct estimate *size)
{
    const struct point *below = near->last_below, *above = near->first_above;
    const struct point *measured = below + 1;
    while (measured < above && measured->bias > 0)
        measured++;
    if (above == below + 1 || measured < above)
        return;
    size->low = fmin(size->low, round(exp(below->x)));
    size->high = fmax(size->high, round(exp(above->x)));
}

static struct crossover fit_crossover(const struct samples_of_curve *samples, size_t index)
{
    const struct surroundings near = surroundings_of(samples, index);
    const struct point *below = near.last_below, *above = near.first_above;
    const double low = near.clear_below->x, high = near.clear_above->x;
    double x = root_between(below, above);
    struct crossover crossover = {.size = {exp(x), round(exp(low)), round(exp(high))},
                                  .winner_above = samples->streaks[index + 1].winner,
                                  .is_step = near.clear_above == near.clear_below + 1};
    /* The first line takes in all the undecided sizes, to find where to look. */
    struct line line = line_around(&near, x, INT_MAX);
    for (int i = 0; i < RECENTRINGS && !crossover.is_step; i++) {
        const double root = line.mean_x - line.mean_y / line.slope;
        /* Where a line does not describe the points, the estimate so far stands. */
        if (!(line.slope * above->y > 0 && low < root && root < high) ||
            overshoots(&near, crossover.winner_above, root))
            break;
        const double from = interval_end(&line, root, low), to = interval_end(&line, root, high);
        /* So it does where the nearest points alone leave even the line's direction open. */
        if (i > 0 && from == low && to == high)
            break;
        x = root;
        crossover.size = (struct estimate){exp(x), exp(from), exp(to)};
        line = line_around(&near, x, POINTS_PER_SIDE);
    }
    interpolate_if_sparse(&near, &crossover.size);
    widen_over_estimates(&near, &crossover.size);
    crossover.point_count = (int)line.count;
    crossover.process_count = line.process_count;
    return crossover;
}

struct fit fit_curve(const struct curve *curve, const char *backend)
{
    struct fit fit = {.first_winner = WINNER_UNMEASURED};
    struct samples_of_curve samples = take_samples(curve, backend, &fit);
    drop_chance_islands(&samples);
    if (samples.streak_count > 0)
        fit.first_winner = samples.streaks[0].winner;
    for (; fit.count + 1 < samples.streak_count; fit.count++)
        fit.crossovers[fit.count] = fit_crossover(&samples, fit.count);
    free(samples.points);
    free(samples.streaks);
    return fit;
}

struct crossover crossover_or_none(const struct fit *fit, size_t index)
{
    const struct crossover none = {.size = {NAN, NAN, NAN}, .winner_above = fit->first_winner};
    return index < fit->count ? fit->crossovers[index] : none;
}

enum winner fitted_winner(const struct fit *fit, double size)
{
    enum winner winner = fit->first_winner;
    for (size_t i = 0; i < fit->count && fit->crossovers[i].size.value < size; i++)
        winner = fit->crossovers[i].winner_above;
    return winner;
}

double crossover_margin(const struct crossover *crossover)
{
    return sqrt(crossover->size.high / crossover->size.low) - 1;
}
