/* A run's folder: measurements.csv, manifest.json and config.ini, from which all else is derived.
 */
#ifndef STORE_RUN_FOLDER_H
#define STORE_RUN_FOLDER_H

#include "base/files.h"
#include "config/config.h"
#include "model/record.h"

#include <jansson.h>

#define MEASUREMENTS_FILE "measurements.csv"

/* Held under a lock while it is written. Starts zeroed. */
struct run_folder {
    struct path path;
    bool is_open;
    int lock_fd, rows_fd;
};

/* Makes a folder under `parent` that no other run has, named after `stem` and the time. */
xo_status run_folder_name_new(const char *parent, const char *stem, struct path *path);

/* Starts a run. If one is there already, that is XO_BAD_INPUT, unless it `resumes` with the same
 * config and machine: its races are then put in `record`. */
xo_status run_folder_open(struct run_folder *folder, const char *path, bool resumes,
                          const json_t *manifest, const char *config_text, struct record *record);
/* All of the race's rows, or none. */
xo_status run_folder_append(const struct run_folder *folder, const struct race *race);
xo_status run_folder_close(struct run_folder *folder);

/* The caller releases both, also after a failure. */
xo_status run_folder_read(const char *path, json_t **manifest, struct record *record);
/* Expanded. One that does not read comes back with no sweeps: the rows stand without it. The caller
 * releases it. */
struct config run_folder_config(const char *path);

#endif
