/* Which charts a sweep gets. */
#ifndef REPORT_CHARTS_H
#define REPORT_CHARTS_H

#include "report/album.h"

xo_status charts_write(const char *run_folder, const struct curves *curves,
                       const struct machine *machine, struct charts_outcome *outcome);

#endif
