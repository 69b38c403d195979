/* A linear program, solved by the simplex method: choose weights w >= 0 with sum(w) = 1 and
 * sum(w p) = 0, so that sum(w |p|²) is least. Its solution is the cell of the points' Delaunay
 * triangulation that holds the origin. */
#include "analysis/enclosure.h"

#include "base/memory.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* A row for each axis and one for the sum; then two objectives, of which the first has priority:
 * how far the constraints are from being met, and the squared radius. */
enum { ROW_SUM = POINT_AXES, ROW_SHORTFALL, ROW_RADIUS, ROW_COUNT };
/* Bland's rule cannot cycle in exact arithmetic; this bounds what rounding might do. */
enum { MAX_PIVOTS = 10000 };
static const size_t NONE = SIZE_MAX;
static const double ZERO = 1e-9;

struct column {
    double row[ROW_COUNT];
};

struct tableau {
    struct column *columns; /* one per point, then the right-hand side */
    size_t count;
    size_t basic[MAX_CORNERS]; /* each row's point; NONE while it has its artificial variable */
};

double squared_length(const struct location *point)
{
    double sum = 0;
    for (int axis = 0; axis < POINT_AXES; axis++)
        sum += point->at[axis] * point->at[axis];
    return sum;
}

static struct tableau tableau_of(const struct location *points, size_t count)
{
    struct tableau tableau = {allocate_zeroed(count + 1, sizeof(struct column)), count, {0}};
    for (size_t i = 0; i <= count; i++) {
        double *row = tableau.columns[i].row;
        row[ROW_SUM] = 1;
        row[ROW_SHORTFALL] = -1;
        for (int axis = 0; axis < POINT_AXES && i < count; axis++) {
            row[axis] = points[i].at[axis];
            row[ROW_SHORTFALL] -= row[axis];
        }
        row[ROW_RADIUS] = i < count ? squared_length(&points[i]) : 0;
    }
    for (int row = 0; row < MAX_CORNERS; row++)
        tableau.basic[row] = NONE;
    return tableau;
}

static size_t entering_column(const struct tableau *tableau)
{
    for (size_t i = 0; i < tableau->count; i++)
        if (tableau->columns[i].row[ROW_SHORTFALL] < -ZERO)
            return i;
    for (size_t i = 0; i < tableau->count; i++)
        if (tableau->columns[i].row[ROW_SHORTFALL] <= ZERO &&
            tableau->columns[i].row[ROW_RADIUS] < -ZERO)
            return i;
    return NONE;
}

static size_t leaving_row(const struct tableau *tableau, size_t column)
{
    const double *entering = tableau->columns[column].row;
    const double *values = tableau->columns[tableau->count].row;
    size_t best = NONE;
    double least = INFINITY;
    for (size_t row = 0; row < MAX_CORNERS; row++) {
        if (entering[row] <= ZERO)
            continue;
        const double ratio = values[row] > ZERO ? values[row] / entering[row] : 0;
        /* Adding 1 wraps NONE round, so that artificial variables leave first. */
        if (best == NONE || ratio < least ||
            (ratio == least && tableau->basic[row] + 1 < tableau->basic[best] + 1)) {
            best = row;
            least = ratio;
        }
    }
    return best;
}

static void pivot(struct tableau *tableau, size_t pivot_row, size_t column)
{
    const struct column entering = tableau->columns[column];
    for (size_t i = 0; i <= tableau->count; i++) {
        double *values = tableau->columns[i].row;
        const double scaled = values[pivot_row] / entering.row[pivot_row];
        for (size_t row = 0; row < ROW_COUNT; row++)
            values[row] = row == pivot_row ? scaled : values[row] - scaled * entering.row[row];
    }
    tableau->basic[pivot_row] = column;
}

struct enclosure enclose_origin(const struct location *points, size_t count)
{
    struct tableau tableau = tableau_of(points, count);
    for (int i = 0; i < MAX_PIVOTS; i++) {
        const size_t column = entering_column(&tableau);
        const size_t row = column != NONE ? leaving_row(&tableau, column) : NONE;
        if (row == NONE)
            break;
        pivot(&tableau, row, column);
    }
    const double *values = tableau.columns[count].row;
    const bool is_enclosed = values[ROW_SHORTFALL] >= -ZERO;
    struct enclosure enclosure = {.radius = sqrt(fmax(-values[ROW_RADIUS], 0))};
    for (size_t row = 0; row < MAX_CORNERS && is_enclosed; row++) {
        if (tableau.basic[row] == NONE || values[row] <= ZERO)
            continue;
        enclosure.corner[enclosure.count] = tableau.basic[row];
        enclosure.weight[enclosure.count++] = values[row];
    }
    free(tableau.columns);
    return enclosure;
}
