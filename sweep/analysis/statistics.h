/* From samples to an estimate with its interval. Numbers only. */
#ifndef ANALYSIS_STATISTICS_H
#define ANALYSIS_STATISTICS_H

#include "model/record.h"

/* Both sort `values`, of which there is at least one. */
double quantile(double *values, size_t count, double fraction);
/* The median of one value per turn, with a 95% interval for what sampling alone leaves open. */
struct estimate median_of_turns(double *values, size_t count);

/* The interval that a row gets: wider where the turns are too few for their extremes to make a 95%
 * interval, and by what is known to differ from one process to the next. */
struct estimate across_processes(struct estimate within_process, size_t turns);

/* The estimate of a repeated race, given the medians of its one or two earlier processes. */
struct estimate pool_attempts(struct estimate latest, const double *earlier, size_t earlier_count);

/* For independent estimates. */
struct estimate ratio_of(struct estimate numerator, struct estimate denominator);

#endif
