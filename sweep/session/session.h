/* One command's measuring: it asks the plan what is next, has the worker race it, and stores the
 * rows, until the plan is empty. It prints nothing. */
#ifndef SESSION_SESSION_H
#define SESSION_SESSION_H

#include "base/host.h"
#include "plan/plan.h"
#include "session/steady_race.h"
#include "store/recording.h"
#include "store/run_folder.h"
#include "worker/plugins.h"
#include "worker/process.h"

struct session_options {
    const char *label;             /* never NULL */
    const char *gpu_from;          /* or NULL */
    int stop_fd;                   /* readable once the user wants it to end */
    const struct plugins *plugins; /* or NULL */
    const json_t *resumed;         /* the manifest of the run to go on with, or NULL */
    const char *device;            /* as `list` names it, or NULL for the first GPU */
    bool lists_all_devices;
};

/* Told of each race before and after. Either function may be NULL. */
struct observer {
    void (*starting)(void *context, const struct plan *plan, size_t index);
    void (*finished)(void *context, const struct race *race);
    void *context;
};

struct session {
    struct host host;
    struct worker worker;
    struct recording recording;
    json_t *manifest;
    struct record record;
    struct run_folder folder; /* rows are stored once it is opened */
    struct observer observer;
    struct repeat_budget repeat_budget;

    bool is_resumed; /* and the plan that was cut short is not yet done */
};

/* Finds out what the machine has. `config` is NULL for a command that measures nothing. Close the
 * session whether or not this fails. */
xo_status session_open(struct session *session, const struct session_options *options,
                       const struct config *config);
xo_status session_store_in(struct session *session, const char *folder, bool resumes,
                           const struct config *config);
/* XO_STOPPED keeps every race that had ended. */
xo_status session_measure(struct session *session, const struct config *config);
/* Records and stores every attempt at the race `from` once more, as the race `to` of another sweep.
 */
xo_status session_copy_race(struct session *session, struct race_key from,
                            const struct race_key *to);
xo_status session_close(struct session *session);

static inline const struct catalog *session_catalog(const struct session *session)
{
    return &session->worker.setup->catalog;
}

static inline bool session_is_recorded(const struct session *session)
{
    return session->recording.manifests != NULL;
}

/* False where the GPU's times come from a recording that has none for this race. */
static inline bool session_covers(const struct session *session, const struct race_key *key)
{
    return !session_is_recorded(session) || recording_covers(&session->recording, key);
}

#endif
