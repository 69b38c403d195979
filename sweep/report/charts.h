/* A run's charts: for each one, its data and its gnuplot script, then SVG and PNG drawn from them.
 */
#ifndef REPORT_CHARTS_H
#define REPORT_CHARTS_H

#include "analysis/curves.h"
#include "base/files.h"
#include "model/machine.h"

struct charts_outcome {
    size_t written;     /* charts with their data and script */
    bool lacks_gnuplot; /* so none was drawn, which is no failure */
    struct path first;  /* the picture to look at first; empty if there is none */
};

/* Writes into `run_folder`/charts, and removes the charts that an earlier report left there and
 * this one does not have. A chart that fails does not stop the others. */
xo_status charts_write(const char *run_folder, const struct curves *curves,
                       const struct machine *machine, struct charts_outcome *outcome);

#endif
