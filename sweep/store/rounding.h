/* What becomes of a verdict when a spreadsheet has rounded its times. */
#ifndef STORE_ROUNDING_H
#define STORE_ROUNDING_H

#include "model/record.h"

/* Gives the race a caveat if times that round to its own, at `digits` or more, have another winner.
 */
void doubt_if_rounding_matters(struct race *race, int digits);

#endif
