/* Which charts a sweep gets. */
#ifndef REPORT_CHARTS_H
#define REPORT_CHARTS_H

#include "chart/album.h"

void charts_add(struct album *album, const struct curves *curves, const struct machine *machine);

#endif
