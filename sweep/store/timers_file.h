/* timers.csv: a row per candidate, timer and call. */
#ifndef STORE_TIMERS_FILE_H
#define STORE_TIMERS_FILE_H

#include "model/timers.h"
#include "store/run_folder.h"

/* Makes a run folder of them. */
xo_status timers_store(const char *path, const json_t *manifest, const char *config_text,
                       const struct timer_record *timings);
xo_status timers_read(const char *folder, struct timer_record *timings);

#endif
