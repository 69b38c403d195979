/* The command's hold on its worker: starting it, watching it, and ending it. */
#ifndef WORKER_PROCESS_H
#define WORKER_PROCESS_H

#include "worker/mailbox.h"

#include <sys/types.h>

struct worker {
    struct mailbox *mailbox;
    int mailbox_fd;
    pid_t pid; /* 0 while none runs */
    int socket;
    unsigned generation; /* changes whenever a worker ends */

    /* The caller's. Work is abandoned once stop_fd is readable, or the host's clock passes the
     * deadline. `tick` is called about ten times a second meanwhile. */
    int stop_fd;
    double deadline_s;
    void (*tick)(void *context);
    void *tick_context;
};

xo_status worker_create(struct worker *worker, int stop_fd);
void worker_destroy(struct worker *worker);

/* Starts a worker if none runs, and waits for it to do the errand that is in the mailbox. After
 * XO_CRASHED, XO_TIMEOUT or XO_STOPPED it is gone, and the pulse says who was acting. */
xo_status worker_run(struct worker *worker, enum errand errand, double timeout_s);
/* The next errand gets a fresh process. */
void worker_dismiss(struct worker *worker);

#endif
