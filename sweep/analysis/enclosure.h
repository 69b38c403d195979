/* The nearest points that enclose the origin: two on a line, three in a plane, and so on. The
 * points need not form a grid. Numbers only. */
#ifndef ANALYSIS_ENCLOSURE_H
#define ANALYSIS_ENCLOSURE_H

#include <stddef.h>

enum { POINT_AXES = 4, MAX_CORNERS = POINT_AXES + 1 };

struct location {
    double at[POINT_AXES];
};

/* The weights are positive and add up to 1, and the corners' weighted mean is the origin. */
struct enclosure {
    size_t count; /* 0 if the origin lies outside the points */
    size_t corner[MAX_CORNERS];
    double weight[MAX_CORNERS];
    double radius; /* the corners' root mean square distance, by weight */
};

double squared_length(const struct location *point);
/* The enclosure with the least radius. It is found soonest if the nearest points come first. */
struct enclosure enclose_origin(const struct location *points, size_t count);

#endif
