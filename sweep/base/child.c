#include "base/child.h"

#include "base/clock.h"
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Freeing a hundred gigabytes takes seconds, and a process stuck in a driver may never exit. */
static const double MAX_END_S = 60, MAX_END_WHEN_STOPPED_S = 0.5;

/* Thread pools spin before they sleep, Intel's OpenMP longest with 0.2 s. A thread that waits for a
 * busy CPU also shows as running, so it must use CPU time too to count as spinning. */
static const double LASTING_SPIN_S = 0.5, MIN_SPIN_CPU_S = 0.1, MAX_SPIN_WATCH_S = 10;

static int spawn_in_own_group(pid_t *pid, const char *program,
                              const posix_spawn_file_actions_t *actions, char *const arguments[])
{
    /* The child is not in the terminal's foreground group, so writing there could suspend it. */
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    sigaddset(&blocked, SIGTTOU);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    const int error = posix_spawn(pid, program, actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

int child_start(struct child_process *child, const char *program,
                posix_spawn_file_actions_t *actions, char *const arguments[])
{
    int ends[2];
    *child = (struct child_process){0};
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    const int child_end_fd = fcntl(ends[0], F_DUPFD_CLOEXEC, CHILD_LIFELINE_FD + 1);
    close(ends[0]);
    posix_spawn_file_actions_adddup2(actions, child_end_fd, CHILD_LIFELINE_FD);
    posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    const int error = spawn_in_own_group(&child->pid, program, actions, arguments);
    if (error == 0) {
        /* When our end of the pipe closes, the kernel sends SIGKILL to the child's group. If this
         * process is killed before these three calls, the child has to exit by itself. */
        fcntl(child_end_fd, F_SETOWN, -child->pid);
        fcntl(child_end_fd, F_SETSIG, SIGKILL);
        fcntl(child_end_fd, F_SETFL, O_ASYNC);
        child->lifeline = ends[1];
    } else {
        child->pid = 0;
        close(ends[1]);
    }
    close(child_end_fd);
    return error;
}

bool child_has_ended(pid_t pid)
{
    siginfo_t about = {0};
    return waitid(P_PID, (id_t)pid, &about, WEXITED | WNOHANG | WNOWAIT) != 0 || about.si_pid != 0;
}

static bool has_running_thread(pid_t pid)
{
    const struct phrase tasks = phrase_of("/proc/%d/task", (int)pid);
    bool is_running = false;
    for (struct listing task = {.folder = tasks.text}; next_in_folder(&task);)
        is_running =
            is_running || (strtol(task.name, NULL, 10) != pid &&
                           proc_file_text(task.path.text, "status", "State").text[0] == 'R');
    return is_running;
}

static double cpu_seconds(pid_t pid)
{
    clockid_t clock = 0;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return NAN;
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

bool child_is_spinning(const struct child_process *child, int stop_fd)
{
    const double start_s = host_now_s(), used_s = child->pid != 0 ? cpu_seconds(child->pid) : NAN;
    while (!isnan(used_s) && has_running_thread(child->pid)) {
        const double waited_s = host_now_s() - start_s;
        if (waited_s > LASTING_SPIN_S && cpu_seconds(child->pid) - used_s > MIN_SPIN_CPU_S)
            return true;
        if (waited_s > MAX_SPIN_WATCH_S || poll(&(struct pollfd){stop_fd, POLLIN, 0}, 1, 1) > 0)
            break;
    }
    return false;
}

int child_end(struct child_process *child, int stop_fd)
{
    int status = SIGKILL;
    if (child->pid == 0)
        return 0;
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    close(child->lifeline);
    for (double waited_s = 0; waitpid(child->pid, &status, WNOHANG) == 0;) {
        const bool is_stopped = poll(&(struct pollfd){stop_fd, POLLIN, 0}, 1, 0) > 0;
        if (waited_s > (is_stopped ? MAX_END_WHEN_STOPPED_S : MAX_END_S))
            break;
        const double pause_s = fmin(100e-6 + waited_s / 8, 20e-3);
        host_clock().sleep(NULL, pause_s);
        waited_s += pause_s;
    }
    child->pid = 0;
    return status;
}

xo_status child_crash(int wait_status)
{
    if (WIFSIGNALED(wait_status))
        return xo_fail(XO_CRASHED, "died of signal %d (%s)", WTERMSIG(wait_status),
                       strsignal(WTERMSIG(wait_status)));
    return xo_fail(XO_CRASHED, "ended the process, with exit code %d", WEXITSTATUS(wait_status));
}
