/* The user's own modules, as the command sees them. It needs their operations to read a config, and
 * so loads those that have any; their backends run in a worker like all others. */
#ifndef WORKER_PLUGINS_H
#define WORKER_PLUGINS_H

#include "base/files.h"
#include "model/catalog.h"

/* Starts zeroed. The owner frees `files`. */
struct plugins {
    struct path *files; /* absolute */
    size_t count;
};

/* Tries it in a process of its own first, which may crash or hang. Failures are XO_BAD_INPUT, or
 * XO_STOPPED once `stop_fd` is readable. */
xo_status plugins_add(struct plugins *plugins, const char *file, int stop_fd);
/* After a survey: fails if one could not be opened, or clashes with another module. */
xo_status plugins_check(const struct catalog *catalog);

#endif
