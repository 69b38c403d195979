/* measurements.csv, to and from a record. */
#ifndef STORE_MEASUREMENTS_H
#define STORE_MEASUREMENTS_H

#include "model/record.h"

void write_race(FILE *out, const struct race *race);
/* The header and every race. `record` is a struct record. */
void write_measurements(FILE *out, const void *record);

/* Adds every complete attempt to an empty record. `*is_clean` says that the file is just as this
 * program writes it, with nothing cut short, and can be appended to. Failures are XO_BAD_INPUT,
 * as for an attempt that lacks rows anywhere but at the end of the file. */
xo_status read_measurements(const char *path, struct record *record, bool *is_clean);

#endif
