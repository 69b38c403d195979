#include "analysis/regression.h"

#include <math.h>

/* How many observations the two assumed scatters are worth. */
static const double ASSUMED_POINTS = 3, ASSUMED_PROCESSES = 2;
/* The standard deviation that a race of threads has on a quiet machine. More comes from other work,
 * which rises and falls over seconds, and so does not average out over the races of one process. */
static const double QUIET_RACE_SCATTER = 0.08;
/* In standard deviations. A point further off than the first loses weight, and one further than the
 * second widens the interval no more. */
static const double OUTLYING_FROM = 2, MAX_RESIDUAL = 4;
enum { REWEIGHTINGS = 3, MAX_PROCESSES = 16 };

static double expected_variance(const struct point *point)
{
    return point->variance + SIZE_SCATTER * SIZE_SCATTER;
}

double line_at(const struct line *line, double x)
{
    return line->mean_y + line->slope * (x - line->mean_x);
}

/* What the line at `x` gains if the point's y rises by 1. */
static double influence(const struct line *line, const struct point *point, double x)
{
    return point->weight * (1 / line->total_weight +
                            (x - line->mean_x) * (point->x - line->mean_x) / line->spread_x);
}

static struct line least_squares(const struct point *points, size_t count)
{
    struct line line = {.points = points, .count = count};
    for (const struct point *point = points; point < points + count; point++) {
        line.total_weight += point->weight;
        line.mean_x += point->weight * point->x;
        line.mean_y += point->weight * point->y;
    }
    line.mean_x /= line.total_weight;
    line.mean_y /= line.total_weight;
    for (const struct point *point = points; point < points + count; point++) {
        line.spread_x += point->weight * pow(point->x - line.mean_x, 2);
        line.slope += point->weight * (point->x - line.mean_x) * (point->y - line.mean_y);
    }
    line.slope /= line.spread_x;
    return line;
}

static double closeness(const struct point *point, double centre, double reach)
{
    return fmax(1 - pow((point->x - centre) / reach, 2), 0.01);
}

static double residual_in_deviations(const struct line *line, const struct point *point)
{
    return fabs(point->y - line_at(line, point->x)) / sqrt(expected_variance(point));
}

static void estimate_scatter(struct line *line, double centre, double reach)
{
    double squares = ASSUMED_POINTS;
    line->degrees_of_freedom = ASSUMED_POINTS;
    for (const struct point *point = line->points; point < line->points + line->count; point++) {
        const double share = closeness(point, centre, reach);
        squares += share * pow(fmin(residual_in_deviations(line, point), MAX_RESIDUAL), 2);
        line->degrees_of_freedom += share * (1 - influence(line, point, point->x));
    }
    line->variance_scale = squares / line->degrees_of_freedom;
}

/* Sums for each process. Beyond MAX_PROCESSES they share a slot, which errs on the wide side. */
struct process_sums {
    double weight[MAX_PROCESSES], value[MAX_PROCESSES], variance[MAX_PROCESSES];
};

static size_t slot_of(const struct point *point)
{
    return (uint64_t)point->process % MAX_PROCESSES;
}

static double assumed_process_variance(const struct line *line)
{
    double of_a_race = 0;
    for (const struct point *point = line->points; point < line->points + line->count; point++)
        of_a_race += point->variance * point->weight / line->total_weight;
    return fmax(pow(PROCESS_SCATTER, 2), of_a_race - pow(QUIET_RACE_SCATTER, 2));
}

/* From how far each process's mean residual is off, beyond what its points' own noise explains. */
static void estimate_process_scatter(struct line *line)
{
    struct process_sums sums = {0};
    for (const struct point *point = line->points; point < line->points + line->count; point++) {
        const size_t slot = slot_of(point);
        sums.weight[slot] += point->weight;
        sums.value[slot] += point->weight * (point->y - line_at(line, point->x));
        sums.variance[slot] += pow(point->weight, 2) * expected_variance(point);
    }
    double excess = 0;
    for (size_t slot = 0; slot < MAX_PROCESSES; slot++) {
        if (sums.weight[slot] == 0)
            continue;
        line->process_count++;
        excess += (pow(sums.value[slot], 2) - sums.variance[slot] * line->variance_scale *
                                                  (1 - sums.weight[slot] / line->total_weight)) /
                  pow(sums.weight[slot], 2);
    }
    const double assumed = assumed_process_variance(line);
    const double observed = line->process_count - 1;
    line->process_variance =
        fmax(assumed, (ASSUMED_PROCESSES * assumed + excess) / (ASSUMED_PROCESSES + observed));
}

struct line fit_line(struct point *points, size_t count, double centre, double reach)
{
    struct line line = {0};
    for (int pass = 0; pass <= REWEIGHTINGS; pass++) {
        for (struct point *point = points; point < points + count; point++) {
            const double off =
                pass > 0 ? residual_in_deviations(&line, point) / sqrt(line.variance_scale) : 0;
            point->weight = closeness(point, centre, reach) / expected_variance(point) /
                            fmax(1, off / OUTLYING_FROM);
        }
        line = least_squares(points, count);
        estimate_scatter(&line, centre, reach);
    }
    estimate_process_scatter(&line);
    return line;
}

double line_margin_at(const struct line *line, double x)
{
    double variance = 0, bias = 0, by_process[MAX_PROCESSES] = {0};
    for (const struct point *point = line->points; point < line->points + line->count; point++) {
        const double share = influence(line, point, x);
        variance += share * share * line->variance_scale * expected_variance(point);
        by_process[slot_of(point)] += share;
        bias += share * point->bias;
    }
    for (size_t slot = 0; slot < MAX_PROCESSES; slot++)
        variance += pow(by_process[slot], 2) * line->process_variance;
    /* Student's 97.5% point, to first order. */
    return (1.96 + 2.4 / line->degrees_of_freedom) * sqrt(variance + bias * bias);
}
