/* The modules that this process has loaded. Only a worker has any. */
#ifndef WORKER_MODULES_H
#define WORKER_MODULES_H

#include "base/files.h"
#include "engine/entrant.h"

struct module {
    char name[MODULE_NAME_BYTES];
    const xo_module *interface;
    void *shared;
    bool is_open;
    double startup_s; /* loading and opening */
};

/* Starts zeroed but for the rig, whose device it sets. */
struct modules {
    struct module loaded[MOST_MODULES];
    int count;
    struct rig rig;
    const struct module *device;
};

/* Beside the executable, never the working directory. */
struct path modules_folder(void);

/* Each does its work once, and hands out the same module after that. */
xo_status modules_load(struct modules *modules, const char *name, struct module **module);
xo_status modules_open(struct modules *modules, const char *name, struct module **module);
xo_status modules_use_device(struct modules *modules, const char *name);

/* Finds the code of the order's candidate number `index`. */
xo_status modules_entrant(struct modules *modules, const struct order *order, int index,
                          struct entrant *entrant);
void modules_close(struct modules *modules);

/* survey.c: the first starts a catalog with the modules' names, and loads none. The second
 * completes it, passing over those marked broken. */
void modules_find(struct catalog *catalog);
void modules_survey(struct modules *modules, struct catalog *catalog);

#endif
