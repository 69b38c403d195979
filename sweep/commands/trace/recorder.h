/* Runs a program with the preloaded library, and turns the tables that they share into calls. */
#ifndef TRACE_RECORDER_H
#define TRACE_RECORDER_H

#include "cli/command.h"
#include "commands/trace/calls.h"
#include "commands/trace/preload/tables.h"

struct recorded_run {
    struct tables *tables;
    uint64_t end_tick;
    double tick_s;
    pid_t main_thread_id;
    double main_thread_cpu_s; /* its calls included */
    struct program_run program;
    int stop_signal; /* one that asked this process to end, other than Ctrl-C; or 0 */
};

/* recorder.c. Returns once the program has ended, which it is made to after `limit_s`. XO_BAD_INPUT
 * if it cannot be started. */
xo_status record_program(const struct invocation *invocation, double limit_s, struct calls *calls,
                         int *stop_signal);

/* counted_calls.c. The program could write anything into the tables, so nothing there is trusted.
 */
struct calls counted_calls(const struct recorded_run *run);

/* callers.c: "solve (cg.c:42)", or as much of that as can be found. */

struct caller_name {
    char text[sizeof((struct call_row *)NULL)->caller];
};

/* For all MAX_SITES, whose texts must be terminated. The caller frees the names. */
struct caller_name *name_callers(const struct shared_site *sites);

/* descendants.c: ends a program and all that it started. They share this process's group, so that
 * the terminal treats them as it would without us, and cannot be ended as a group. */

struct pids {
    pid_t *items;
    size_t count;
};

/* Before the program starts. Returns the children that are not the program's; the caller frees. */
struct pids adopt_descendants(void);
/* With SIGTERM, and after two seconds SIGKILL. */
void end_descendants(const struct pids *spared);

#endif
