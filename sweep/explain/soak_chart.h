/* A soak's time per call, above its sensors. */
#ifndef EXPLAIN_SOAK_CHART_H
#define EXPLAIN_SOAK_CHART_H

#include "chart/chart.h"

/* The chart's subject is a struct judged_soak. */
bool chart_soak(struct chart *chart);

#endif
