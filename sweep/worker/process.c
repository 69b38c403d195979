#include "worker/process.h"

#include "base/files.h"
#include "base/units.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 100, FAREWELL_MS = 2000 };

/* For the engine's own steps, such as a reference result, which no candidate's timeout covers. */
static const double ENGINE_TIMEOUT_S = 900;

/* Out of the way of the numbers that the worker gets its descriptors under. */
static int moved_up(int fd)
{
    const int moved = fcntl(fd, F_DUPFD_CLOEXEC, WORKER_MAILBOX_FD + 1);
    close(fd);
    return moved;
}

xo_status worker_create(struct worker *worker, int stop_fd)
{
    *worker = (struct worker){.stop_fd = stop_fd, .deadline_s = INFINITY};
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
    const int error =
        posix_spawn(&worker->pid, "/proc/self/exe", &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(theirs);
    worker->socket = ends[0];
    if (error == 0)
        return xo_ok();
    close(worker->socket);
    worker->pid = 0;
    return xo_fail(XO_ERROR, "cannot start a worker: %s", strerror(error));
}

/* Returns the worker's wait status. One that has ended by itself keeps its own. */
static int end(struct worker *worker)
{
    int status = 0;
    kill(worker->pid, SIGKILL);
    waitpid(worker->pid, &status, 0);
    close(worker->socket);
    worker->pid = 0;
    worker->generation++;
    return status;
}

static xo_status how_it_died(int status)
{
    if (WIFSIGNALED(status))
        return xo_fail(XO_CRASHED, "died of signal %d (%s)", WTERMSIG(status),
                       strsignal(WTERMSIG(status)));
    return xo_fail(XO_CRASHED, "ended the process, with exit code %d", WEXITSTATUS(status));
}

static xo_status watch(const struct worker *worker, double timeout_s)
{
    const struct pulse *pulse = &worker->mailbox->pulse;
    unsigned beats = pulse->beats;
    /* Counted in ticks, so that time spent suspended is not held against a candidate. */
    for (double silent_s = 0;;) {
        struct pollfd watched[] = {{worker->socket, POLLIN, 0}, {worker->stop_fd, POLLIN, 0}};
        const int ready = poll(watched, 2, TICK_MS);
        char bell = 0;
        if (watched[0].revents != 0 && read(worker->socket, &bell, 1) == 1)
            return xo_ok();
        if (watched[1].revents != 0 || host_now_s() > worker->deadline_s)
            return xo_fail(XO_STOPPED, "stopped");
        if (watched[0].revents != 0)
            return xo_fail(XO_CRASHED, "crashed");
        silent_s = pulse->beats != beats ? 0 : silent_s + (ready == 0 ? TICK_MS / 1e3 : 0);
        beats = pulse->beats;
        if (silent_s >= (pulse->actor == NOBODY ? ENGINE_TIMEOUT_S : timeout_s))
            return xo_fail(XO_TIMEOUT, "gave no sign of life for %s",
                           readable_seconds(silent_s).text);
        if (worker->tick != NULL)
            worker->tick(worker->tick_context);
    }
}

xo_status worker_run(struct worker *worker, enum errand errand, double timeout_s)
{
    struct pollfd stop = {worker->stop_fd, POLLIN, 0};
    if (poll(&stop, 1, 0) > 0 || host_now_s() > worker->deadline_s)
        return xo_fail(XO_STOPPED, "stopped");
    worker->mailbox->errand = errand;
    worker->mailbox->pulse.actor = NOBODY;
    if (worker->pid == 0)
        XO_TRY(start(worker));
    /* A worker that is gone shows in the watch. */
    send(worker->socket, "", 1, MSG_NOSIGNAL);
    const xo_status status = watch(worker, timeout_s);
    if (status.code == XO_OK)
        return status;
    const int wait_status = end(worker);
    return status.code == XO_CRASHED ? how_it_died(wait_status) : status;
}

void worker_dismiss(struct worker *worker)
{
    if (worker->pid == 0)
        return;
    /* Hanging up lets it close its modules; its own end of the socket goes when it exits. */
    shutdown(worker->socket, SHUT_WR);
    struct pollfd watched[] = {{worker->socket, POLLIN, 0}, {worker->stop_fd, POLLIN, 0}};
    poll(watched, 2, FAREWELL_MS);
    end(worker);
}

void worker_destroy(struct worker *worker)
{
    worker_dismiss(worker);
    if (worker->mailbox != NULL) {
        munmap(worker->mailbox, sizeof *worker->mailbox);
        close(worker->mailbox_fd);
    }
}
