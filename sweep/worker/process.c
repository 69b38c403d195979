#include "worker/process.h"

#include "base/files.h"
#include "base/host.h"
#include "base/memory.h"
#include "base/units.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 100, EXIT_WAIT_MS = 2000 };
/* A worker with less memory and fewer threads than these is never replaced for its size. */
enum { HARMLESS_BYTES = 32 << 20, HARMLESS_THREADS = 256, HARMLESS_THREADS_PER_CPU = 8 };

/* A worker is ended once the free memory is less than this, and than this share of its own. The
 * engine leaves more. */
static const double RESERVE_BYTES = 2e9, RESERVE_SHARE = 1.0 / 16;

/* For the engine's own steps, such as a reference result, which no candidate's timeout covers. */
static const double ENGINE_TIMEOUT_S = 900;

/* Moves it above the descriptor numbers that the worker uses. */
static int moved_up(int fd)
{
    const int moved = fcntl(fd, F_DUPFD_CLOEXEC, WORKER_MAILBOX_FD + 1);
    close(fd);
    return moved;
}

xo_status worker_create(struct worker *worker, int stop_fd)
{
    *worker = (struct worker){.stop_fd = stop_fd, .deadline_s = INFINITY};
    worker->setup = allocate_zeroed(1, sizeof *worker->setup);
    worker->mailbox_fd = moved_up(memfd_create("crossover", MFD_CLOEXEC));
    void *memory = MAP_FAILED;
    if (ftruncate(worker->mailbox_fd, sizeof(struct mailbox)) == 0)
        memory = mmap(NULL, sizeof(struct mailbox), PROT_READ | PROT_WRITE, MAP_SHARED,
                      worker->mailbox_fd, 0);
    if (memory == MAP_FAILED)
        return file_failure(XO_ERROR, "share", "memory with a worker");
    worker->mailbox = memory;
    return xo_ok();
}

/* So that if memory does run out, the kernel spares the command and other people's programs. */
static void offer_to_oom_killer(pid_t pid)
{
    FILE *out = fopen(phrase_of("/proc/%d/oom_score_adj", (int)pid).text, "we");
    if (out == NULL)
        return;
    fputs("1000", out);
    fclose(out);
}

/* By exec, since CUDA and FFTW do not survive a fork. The worker inherits the command's blocked
 * signals, so Ctrl-C is the command's to handle. */
static xo_status start(struct worker *worker)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return file_failure(XO_ERROR, "connect to", "a worker");
    const int theirs = moved_up(ends[1]);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs, WORKER_SOCKET_FD);
    posix_spawn_file_actions_adddup2(&actions, worker->mailbox_fd, WORKER_MAILBOX_FD);
    /* What a library prints is no result. */
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    char *const arguments[] = {"crossover", WORKER_COMMAND, NULL};
    const int error = child_start(&worker->child, "/proc/self/exe", &actions, arguments);
    posix_spawn_file_actions_destroy(&actions);
    close(theirs);
    worker->socket = ends[0];
    if (error == 0) {
        offer_to_oom_killer(worker->child.pid);
        return xo_ok();
    }
    close(worker->socket);
    return xo_fail(XO_ERROR, "cannot start a worker: %s", strerror(error));
}

/* Returns the worker's wait status. One that has ended by itself keeps its own. */
static int end(struct worker *worker)
{
    const int status = child_end(&worker->child, worker->stop_fd);
    close(worker->socket);
    worker->has_raced = false;
    worker->generation++;
    return status;
}

/* Ends the worker before memory runs out, since a container may then kill every process in it. */
static xo_status check_memory(const struct worker *worker)
{
    const struct footprint footprint = host_footprint("/", worker->child.pid);
    if (!(footprint.resident_bytes > HARMLESS_BYTES) ||
        host_free_bytes_for("/", footprint) >=
            fmin(RESERVE_BYTES, RESERVE_SHARE * footprint.resident_bytes))
        return xo_ok();
    return xo_fail(XO_OUT_OF_MEMORY, "used up %s, and was ended at %s",
                   host_tightest_memory_limit("/", footprint),
                   readable_bytes(footprint.resident_bytes).text);
}

static xo_status watch(const struct worker *worker, double timeout_s)
{
    const struct heartbeat *heartbeat = &worker->mailbox->heartbeat;
    unsigned beats = heartbeat->beats;
    /* Counted in ticks, so that time spent suspended is not held against a candidate. */
    for (double silent_s = 0;;) {
        struct pollfd watched[] = {{worker->socket, POLLIN, 0}, {worker->stop_fd, POLLIN, 0}};
        const int ready = poll(watched, 2, TICK_MS);
        char wakeup = 0;
        if (watched[0].revents != 0 && read(worker->socket, &wakeup, 1) == 1)
            return xo_ok();
        if (watched[1].revents != 0 || host_now_s() > worker->deadline_s)
            return xo_fail(XO_STOPPED, "stopped");
        /* A process that it forked may still hold the socket open. */
        if (watched[0].revents != 0 || child_has_ended(worker->child.pid))
            return xo_fail(XO_CRASHED, "crashed");
        XO_TRY(check_memory(worker));
        silent_s = heartbeat->beats != beats ? 0 : silent_s + (ready == 0 ? TICK_MS / 1e3 : 0);
        beats = heartbeat->beats;
        if (silent_s >= (heartbeat->running == NO_INDEX ? ENGINE_TIMEOUT_S : timeout_s))
            return xo_fail(XO_TIMEOUT, "gave no sign of life for %s",
                           readable_seconds(silent_s).text);
        if (worker->tick != NULL)
            worker->tick(worker->tick_context);
    }
}

static xo_status end_after(struct worker *worker, xo_status failure)
{
    const int status = end(worker);
    worker->last_running = worker->mailbox->heartbeat.running;
    if (failure.code == XO_TIMEOUT || failure.code == XO_STOPPED)
        return failure;
    worker->kills += WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    return failure.code == XO_CRASHED ? child_crash(status)
                                      : xo_fail(XO_CRASHED, "%s", failure.message);
}

xo_status worker_run(struct worker *worker, enum request_kind request_kind, double timeout_s)
{
    struct pollfd stop = {worker->stop_fd, POLLIN, 0};
    if (poll(&stop, 1, 0) > 0 || host_now_s() > worker->deadline_s)
        return xo_fail(XO_STOPPED, "stopped");
    worker->mailbox->request_kind = request_kind;
    worker->mailbox->setup = *worker->setup;
    worker->mailbox->heartbeat.running = NO_INDEX;
    if (worker->child.pid == 0)
        XO_TRY(start(worker));
    /* A worker that is gone shows in the watch. */
    send(worker->socket, "", 1, MSG_NOSIGNAL);
    const xo_status status = watch(worker, timeout_s);
    if (status.code != XO_OK)
        return end_after(worker, status);
    if (request_kind != REQUEST_SURVEY && request_kind != REQUEST_FREE_MEMORY &&
        !worker->has_raced) {
        worker->has_raced = true;
        worker->settled_bytes = worker_resident_bytes(worker);
    }
    return status;
}

void worker_hang_up(const struct worker *worker)
{
    if (worker->child.pid != 0)
        shutdown(worker->socket, SHUT_WR);
}

void worker_stop(struct worker *worker)
{
    if (worker->child.pid == 0)
        return;
    /* Its own end of the socket goes when it exits. */
    worker_hang_up(worker);
    struct pollfd watched[] = {{worker->socket, POLLIN, 0}, {worker->stop_fd, POLLIN, 0}};
    for (int waited_ms = 0; waited_ms < EXIT_WAIT_MS; waited_ms += TICK_MS)
        if (poll(watched, 2, TICK_MS) != 0 || child_has_ended(worker->child.pid))
            break;
    end(worker);
}

double worker_resident_bytes(const struct worker *worker)
{
    return worker->child.pid != 0 ? host_footprint("/", worker->child.pid).resident_bytes : 0;
}

bool worker_has_grown_too_large(const struct worker *worker)
{
    if (!worker->has_raced)
        return false;
    const struct footprint footprint = host_footprint("/", worker->child.pid);
    const double grown_bytes = footprint.resident_bytes - worker->settled_bytes;
    return footprint.threads >
               HARMLESS_THREADS + HARMLESS_THREADS_PER_CPU * worker->setup->usable_cpus ||
           (grown_bytes > HARMLESS_BYTES && grown_bytes > host_free_bytes_for("/", footprint));
}

void worker_destroy(struct worker *worker)
{
    worker_stop(worker);
    free(worker->setup);
    if (worker->mailbox != NULL) {
        munmap(worker->mailbox, sizeof *worker->mailbox);
        close(worker->mailbox_fd);
    }
}
