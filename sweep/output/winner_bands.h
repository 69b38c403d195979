/* Who wins where along a curve, as charts shade it and the page's bar shows it. */
#ifndef OUTPUT_WINNER_BANDS_H
#define OUTPUT_WINNER_BANDS_H

#include "analysis/fit.h"
#include "output/chart/axis.h"

enum { MAX_UNCLEAR_RANGES = 3 };

struct winner_band {
    struct axis sizes;
    enum winner winner;
    bool is_interval; /* of a crossover, and so WINNER_UNSURE */
};

struct winner_bands {
    struct winner_band items[2 * (MAX_CROSSOVERS + MAX_UNCLEAR_RANGES) + 5];
    size_t count;
};

/* Those of the leading verdict. They rise, and cover `sizes` without a gap. */
struct winner_bands winner_bands_of(const struct curve *curve, struct axis sizes);

struct unclear_ranges {
    struct range items[MAX_UNCLEAR_RANGES]; /* by rising size */
    size_t count;
};

/* The runs of sizes that lie within a side's range, far from any crossover, and that it does not
 * win. A single size counts only if the other side wins it. If there are more runs than fit, the
 * last range reaches over all the rest. */
struct unclear_ranges unclear_ranges_of(const struct curve *curve, const char *backend,
                                        const struct fit *fit);

#endif
