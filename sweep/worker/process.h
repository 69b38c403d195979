/* The command's side of a worker: starting it, watching it, and ending it. */
#ifndef WORKER_PROCESS_H
#define WORKER_PROCESS_H

#include "base/child.h"
#include "worker/mailbox.h"

struct worker {
    struct worker_setup *setup; /* the command's own; each request carries a copy */
    struct mailbox *mailbox;
    int mailbox_fd;
    struct child_process child; /* its pid is 0 while none runs */
    int socket;
    unsigned generation; /* changes whenever a worker ends */
    int last_running;    /* the heartbeat of a worker that died; unchecked as an index */
    unsigned kills;      /* how many were killed outright, as happens for want of memory */
    const struct race_request *racing; /* the race that it is running, or NULL */
    bool has_raced;                    /* the one that runs now */
    double settled_bytes;              /* its resident memory after its first race */
    double free_bytes[2];              /* by side, from query_free_memory */

    /* The caller's. Work is abandoned once stop_fd is readable, or the host's clock passes the
     * deadline. `tick` is called about ten times a second meanwhile. */
    int stop_fd;
    double deadline_s;
    void (*tick)(void *context);
    void *tick_context;
};

xo_status worker_create(struct worker *worker, int stop_fd);
void worker_destroy(struct worker *worker);

/* Starts a worker if none runs, and waits for it to do the request that is in the mailbox. After
 * XO_CRASHED, XO_TIMEOUT or XO_STOPPED it is gone, and `last_running` says whose fault that was. */
xo_status worker_run(struct worker *worker, enum request_kind request_kind, double timeout_s);
/* Tells it to close its modules and exit, and does not wait. Only worker_stop and worker_destroy
 * may follow. */
void worker_hang_up(const struct worker *worker);
/* The next request gets a fresh process. */
void worker_stop(struct worker *worker);

/* Of host memory. 0 while none runs. */
double worker_resident_bytes(const struct worker *worker);
/* Whether it has gathered so much memory, or so many threads, that it had better be replaced. */
bool worker_has_grown_too_large(const struct worker *worker);

#endif
