/* A GPU's time is flat and then grows with the work, so a straight line between two sizes misses
 * the bend. A sum of costs, fitted to the nearby rows, gives the curve's shape; the enclosing rows
 * then correct it, so that the estimate passes through every measured time. */
#include "analysis/interpolation.h"

#include "base/memory.h"
#include "ops/ops.h"

#include <math.h>
#include <stdlib.h>

_Static_assert(POINT_AXES == XO_MAX_RANK + 1, "an axis per dimension, and one for the batch");

/* The logarithm of 16: half way between two lengths that are 256 times apart. */
static const double MAX_RADIUS = 2.78;

/* What an interval gains, as logarithms that add in quadrature: for the difference between any two
 * processes; per unit of the enclosure's radius; per unit by which the nearby rows scatter round
 * the fitted costs; and per unit by which the corners' times differ from the estimate, since a
 * library may make that climb in one step. Calibrated on results/h100 with
 * tests/benchmarks/estimate_error.
 */
static const double BASE_WIDTH = 0.12, WIDTH_PER_RADIUS = 0.03, WIDTH_PER_SCATTER = 2,
                    WIDTH_PER_CLIMB = 0.3;

/* Upwards alone, for a shape that is not round between corners that are: it loses vector loads. */
static const double ODD_SHAPE_WIDTH = 0.2;

/* Planning can take a hundred times longer at one size than at the next. */
static const double MAX_SETUP_RATIO = 4;

/* Per call, per member of the batch, per byte over the link, per byte of memory, and per FLOP. */
enum { COST_COUNT = 5, FIT_PASSES = 200, MAX_FITTED = 32 };

struct amounts {
    double of[COST_COUNT];
};

struct sample {
    const struct race_key *key;
    const struct measurement *row;
};

struct neighbours neighbours_with_room(size_t count)
{
    return (struct neighbours){allocate_zeroed(count + 1, sizeof(const struct race *)), 0};
}

static struct location offset_of(const xo_problem *problem, const xo_problem *origin)
{
    struct location point = {{log((double)problem->batch / (double)origin->batch)}};
    for (int i = 0; i < origin->rank; i++)
        point.at[i + 1] = log((double)problem->dim[i] / (double)origin->dim[i]);
    return point;
}

double problem_distance(const xo_problem *a, const xo_problem *b)
{
    const struct location offset = offset_of(a, b);
    return sqrt(squared_length(&offset));
}

struct enclosure enclose_problem(const xo_problem *wanted, const struct neighbours *neighbours)
{
    struct location *points = allocate_zeroed(neighbours->count + 1, sizeof *points);
    for (size_t i = 0; i < neighbours->count; i++)
        points[i] = offset_of(&neighbours->races[i]->key.problem, wanted);
    const struct enclosure enclosure = enclose_origin(points, neighbours->count);
    free(points);
    return enclosure.radius <= MAX_RADIUS ? enclosure : (struct enclosure){0};
}

static xo_work work_of(const xo_problem *problem)
{
    const xo_operation *op = operation_named(problem->op);
    xo_work work;
    return op != NULL && describe_work(op, problem, &work).code == XO_OK ? work : (xo_work){0};
}

static struct amounts amounts_of(const struct race_key *key)
{
    const xo_work work = work_of(&key->problem);
    return (struct amounts){
        {1, (double)key->problem.batch, crossing_bytes(key, XO_GPU), work.bytes_moved, work.flops}};
}

static double total_s(const struct amounts *costs_s, struct amounts amounts)
{
    double sum_s = 0;
    for (int i = 0; i < COST_COUNT; i++)
        sum_s += costs_s->of[i] * amounts.of[i];
    return sum_s;
}

struct cost_fit {
    struct amounts costs_s;
    double scatter; /* the standard deviation of log(measured / fitted) among the nearby rows */
};

/* Least squares of the relative errors, one cost at a time, with none below zero. A row counts less
 * the further it lies beyond `radius`. */
static struct cost_fit fit_costs(const xo_problem *wanted, const struct sample *samples,
                                 size_t count, double radius)
{
    struct amounts per_second[MAX_FITTED];
    double weight[MAX_FITTED];
    for (size_t i = 0; i < count; i++) {
        const double distance = problem_distance(&samples[i].key->problem, wanted) / (radius + 0.5);
        weight[i] = 1 / (1 + pow(distance, 4));
        per_second[i] = amounts_of(samples[i].key);
        for (int cost = 0; cost < COST_COUNT; cost++)
            per_second[i].of[cost] /= samples[i].row->time_s.value;
    }
    struct cost_fit fit = {0};
    for (int step = 0; step < FIT_PASSES * COST_COUNT; step++) {
        const int cost = step % COST_COUNT;
        double slope = 0, curvature = 0;
        for (size_t i = 0; i < count; i++) {
            const double amount = per_second[i].of[cost];
            slope += weight[i] * amount * (1 - total_s(&fit.costs_s, per_second[i]));
            curvature += weight[i] * amount * amount;
        }
        if (curvature > 0)
            fit.costs_s.of[cost] = fmax(fit.costs_s.of[cost] + slope / curvature, 0);
    }
    double squares = 0, weights = 0;
    for (size_t i = 0; i < count; i++) {
        squares += weight[i] * pow(log(total_s(&fit.costs_s, per_second[i])), 2);
        weights += weight[i];
    }
    fit.scatter = sqrt(squares / weights);
    return fit;
}

struct corners {
    struct sample sample[MAX_CORNERS];
    struct enclosure enclosure;
};

static bool is_round(const xo_problem *problem)
{
    for (int i = 0; i < problem->rank; i++)
        if (problem->dim[i] > 1 && problem->dim[i] % 4 != 0)
            return false;
    return true;
}

static struct estimate interpolate_time(const struct race_key *wanted, const struct cost_fit *fit,
                                        const struct corners *corners)
{
    double correction = 0, below = 0, above = 0, odd = 0;
    for (size_t i = 0; i < corners->enclosure.count; i++) {
        const struct sample *corner = &corners->sample[i];
        const struct estimate time_s = corner->row->time_s;
        const double weight = corners->enclosure.weight[i];
        correction += weight * log(time_s.value / total_s(&fit->costs_s, amounts_of(corner->key)));
        below += weight * log(time_s.value / time_s.low);
        above += weight * log(time_s.high / time_s.value);
        if (is_round(&corner->key->problem) && !is_round(&wanted->problem))
            odd += weight * ODD_SHAPE_WIDTH;
    }
    const double time_s = total_s(&fit->costs_s, amounts_of(wanted)) * exp(correction);
    double climb = 0;
    for (size_t i = 0; i < corners->enclosure.count; i++)
        climb = hypot(climb, sqrt(corners->enclosure.weight[i]) *
                                 log(corners->sample[i].row->time_s.value / time_s));
    const double width = hypot(hypot(BASE_WIDTH, WIDTH_PER_RADIUS * corners->enclosure.radius),
                               hypot(WIDTH_PER_SCATTER * fit->scatter, WIDTH_PER_CLIMB * climb));
    return (struct estimate){time_s, time_s / exp(hypot(below, width)),
                             time_s * exp(hypot(hypot(above, odd), width))};
}

/* Geometric, unless a corner has 0. NaN if a corner lacks the quantity. */
static double mean_of(const struct corners *corners, enum quantity_id id)
{
    double product = 1, sum = 0;
    for (size_t i = 0; i < corners->enclosure.count; i++) {
        const double value = quantity_of(corners->sample[i].row, id);
        product *= pow(value, corners->enclosure.weight[i]);
        sum += value * corners->enclosure.weight[i];
    }
    return product > 0 ? product : sum;
}

static double interpolate_setup(const struct corners *corners)
{
    double least_s = INFINITY, most_s = 0;
    for (size_t i = 0; i < corners->enclosure.count; i++) {
        least_s = fmin(least_s, corners->sample[i].row->setup_s);
        most_s = fmax(most_s, corners->sample[i].row->setup_s);
    }
    return most_s <= MAX_SETUP_RATIO * least_s ? mean_of(corners, QUANTITY_SETUP) : NAN;
}

/* The launch does not grow with the problem, so the other phases share what it leaves. */
static void interpolate_phases(const struct corners *corners, struct measurement *row)
{
    double phase_s[PHASE_COUNT], others_s = 0;
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        phase_s[phase] = mean_of(corners, (enum quantity_id)(QUANTITY_UPLOAD + phase));
        others_s += phase != PHASE_LAUNCH ? phase_s[phase] : 0;
    }
    const double left_s = row->time_s.value - phase_s[PHASE_LAUNCH];
    for (int phase = 0; phase < PHASE_COUNT && others_s > 0 && left_s > 0; phase++)
        row->phase_s[phase] = phase_s[phase] * (phase != PHASE_LAUNCH ? left_s / others_s : 1);
}

/* Every caveat holds. A remark that differs between the corners is told with its own shape. */
static void interpolate_notes(const struct corners *corners, struct notes *notes)
{
    const struct sample *nearest = &corners->sample[0];
    bool do_remarks_differ = false;
    for (size_t i = 0; i < corners->enclosure.count; i++) {
        const struct sample *corner = &corners->sample[i];
        const char *remarks = corner->row->notes.remarks;
        notes_add_caveat(notes, corner->row->notes.caveats);
        do_remarks_differ |= strcmp(remarks, corners->sample[0].row->notes.remarks) != 0;
        if (remarks[0] != '\0' &&
            (nearest->row->notes.remarks[0] == '\0' ||
             corners->enclosure.weight[i] > corners->enclosure.weight[nearest - corners->sample]))
            nearest = corner;
    }
    struct phrase remark = {""};
    if (do_remarks_differ)
        remark = phrase_of("as recorded at %s", shape_text(&nearest->key->problem).text);
    phrase_join(&remark, ", ", nearest->row->notes.remarks);
    notes_add_remark(notes, remark.text);
}

static bool has_time(const struct measurement *row)
{
    return row->status == XO_OK && row->time_s.low > 0;
}

static bool interpolate_among(const struct race_key *wanted, const struct neighbours *raced,
                              const struct measurement *like, struct measurement *row)
{
    struct corners corners = {.enclosure = enclose_problem(&wanted->problem, raced)};
    for (size_t i = 0; i < corners.enclosure.count; i++) {
        const struct race *race = raced->races[corners.enclosure.corner[i]];
        corners.sample[i] = (struct sample){&race->key, race_row(race, like)};
        if (!has_time(corners.sample[i].row))
            return false;
    }
    if (corners.enclosure.count == 0)
        return false;
    struct sample samples[MAX_FITTED];
    size_t count = corners.enclosure.count;
    memcpy(samples, corners.sample, count * sizeof *samples);
    for (size_t i = 0; i < raced->count && count < MAX_FITTED; i++) {
        const struct sample sample = {&raced->races[i]->key, race_row(raced->races[i], like)};
        bool is_corner = false;
        for (size_t j = 0; j < corners.enclosure.count; j++)
            is_corner |= corners.enclosure.corner[j] == i;
        if (!is_corner && has_time(sample.row))
            samples[count++] = sample;
    }
    const struct cost_fit fit =
        fit_costs(&wanted->problem, samples, count, corners.enclosure.radius);
    const xo_work work = work_of(&wanted->problem);

    *row = measurement_of(like->backend, like->side, like->setting);
    row->info = like->info;
    row->time_s = interpolate_time(wanted, &fit, &corners);
    measurement_set_rates(row, &work);
    row->setup_s = interpolate_setup(&corners);
    row->startup_s = mean_of(&corners, QUANTITY_STARTUP);
    interpolate_phases(&corners, row);
    interpolate_notes(&corners, &row->notes);
    TEXT_SET(row->origin,
             phrase_of(ORIGIN_ESTIMATED " from sizes %s", corners.sample[0].row->origin).text);
    return isfinite(row->time_s.high) && row->time_s.low > 0;
}

bool interpolate_row(const struct race_key *wanted, const struct neighbours *neighbours,
                     const struct measurement *like, struct measurement *row)
{
    struct neighbours raced = neighbours_with_room(neighbours->count);
    for (size_t i = 0; i < neighbours->count; i++)
        if (race_row(neighbours->races[i], like) != NULL)
            raced.races[raced.count++] = neighbours->races[i];
    const bool is_estimated = interpolate_among(wanted, &raced, like, row);
    free(raced.races);
    return is_estimated;
}
