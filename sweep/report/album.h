/* The charts of one folder: for each, its data and its gnuplot script, then SVG and PNG drawn from
 * them. A chart that fails does not stop the others. */
#ifndef REPORT_ALBUM_H
#define REPORT_ALBUM_H

#include "report/chart.h"
#include "report/gnuplot.h"

/* How good a chart is to look at first. */
enum interest { INTEREST_DETAIL, INTEREST_MAP, INTEREST_TIMES, INTEREST_ANSWER };

struct album {
    struct path folder;
    struct drawing *drawings;
    size_t count, first;
    enum interest first_interest;
    xo_status status; /* the first failure */
};

struct chart_kind {
    const char *script; /* the one in plots/ that draws it */
    /* Writes the data and its part of the script, or returns false if it has nothing to show. */
    bool (*write)(struct chart *chart);
    enum interest interest;
};

struct charts_outcome {
    size_t written;     /* charts with their data and script */
    bool lacks_gnuplot; /* so none was drawn, which is no failure */
    struct path first;  /* the picture to look at first; empty if there is none */
};

/* In `run_folder`/charts. An album that opens must be finished. */
xo_status album_open(struct album *album, const char *run_folder);
/* `name` has letters, digits, '-' and '_' only. */
void album_add(struct album *album, const char *name, struct chart_kind kind, struct chart chart);
/* Draws them, and removes the charts that an earlier report left there and this one lacks. */
xo_status album_finish(struct album *album, struct charts_outcome *outcome);

#endif
