/* A soak's time per call, above its sensors. */
#ifndef REPORT_CHART_SOAK_H
#define REPORT_CHART_SOAK_H

#include "report/chart.h"

/* The chart's subject is a struct judged_soak. */
bool chart_soak(struct chart *chart);

#endif
