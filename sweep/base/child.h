/* A child process that never outlives this one. It gets a process group of its own, which the
 * kernel kills however this process ends, so whatever it forks is killed too. */
#ifndef BASE_CHILD_H
#define BASE_CHILD_H

#include <crossover/plugin.h>

#include <spawn.h>

/* The child is killed when this pipe closes. The caller may use the descriptors below it. */
enum { CHILD_LIFELINE_FD = 9 };

struct child_process {
    pid_t pid;
    int lifeline;
};

/* As posix_spawn, with no input. It adds to `actions`, and returns 0 or an errno. The child keeps
 * this process's blocked signals. */
int child_start(struct child_process *child, const char *program,
                posix_spawn_file_actions_t *actions, char *const arguments[]);
/* For any child of this process. It is not reaped, so its files in /proc can still be read. */
bool child_has_ended(pid_t pid);
/* Whether an idle child has a thread, other than its first, that keeps running. A yes takes half a
 * second. Returns false as soon as `stop_fd` (or -1) is readable. */
bool child_is_spinning(const struct child_process *child, int stop_fd);
/* Kills the child's group and returns the child's wait status, which is its own if it had already
 * exited. Once `stop_fd` (or -1) is readable, it waits only briefly for the child to die. */
int child_end(struct child_process *child, int stop_fd);
/* XO_CRASHED, with the signal or exit code of a wait status. */
xo_status child_crash(int wait_status);

#endif
