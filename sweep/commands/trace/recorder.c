#include "commands/trace/recorder.h"

#include "base/child.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/host.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define PRELOAD_FILE "lib/crossover/preload/trace.so"

/* Sent to this process, they are passed on to the program. */
static const int FORWARDED[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};

struct recorder {
    const struct invocation *invocation;
    struct recorded_run run;
    int tables_fd, library_fd;
    struct path library;
    void (*on_child)(int); /* as this process got it */
    sigset_t watched;
    pid_t pid;
};

static uint64_t count_ticks_per_us(void)
{
    const double start_s = host_now_s();
    const uint64_t start_tick = ticks_now();
    usleep(2000);
    return 1 + (uint64_t)((double)(ticks_now() - start_tick) / (host_now_s() - start_s) / 1e6);
}

static xo_status make_tables(struct recorder *recorder)
{
    recorder->library = installed_path(PRELOAD_FILE);
    recorder->library_fd = open(recorder->library.text, O_RDONLY | O_CLOEXEC);
    if (recorder->library_fd < 0)
        return xo_fail(XO_ERROR, "%.400s; it is built on x86-64 and AArch64",
                       file_failure(XO_ERROR, "open", recorder->library.text).message);
    recorder->tables_fd = memfd_create("crossover-trace", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    struct tables *tables = MAP_FAILED;
    if (recorder->tables_fd >= 0 && ftruncate(recorder->tables_fd, sizeof *tables) == 0)
        tables =
            mmap(NULL, sizeof *tables, PROT_READ | PROT_WRITE, MAP_SHARED, recorder->tables_fd, 0);
    if (tables == MAP_FAILED)
        return file_failure(XO_ERROR, "make", "the shared memory for the calls");
    tables->token = hash_word(ticks_now(), (uint64_t)getpid());
    tables->ticks_per_us = count_ticks_per_us();
    recorder->run.tables = tables;
    return xo_ok();
}

static void prepend_to_variable(const char *name, const char *item)
{
    const char *old = getenv(name);
    char *text = NULL;
    if (asprintf(&text, "%s%s%s", item, old != NULL ? ":" : "", old != NULL ? old : "") >= 0)
        setenv(name, text, 1);
    free(text);
}

/* In the child. It returns only if the program cannot be started. */
static void exec_program(const struct recorder *recorder, pid_t parent)
{
    const struct invocation *invocation = recorder->invocation;
    /* LD_PRELOAD has no way to quote its separators. */
    prepend_to_variable("LD_PRELOAD",
                        strpbrk(recorder->library.text, " :") == NULL
                            ? recorder->library.text
                            : phrase_of("/proc/%d/fd/%d", parent, recorder->library_fd).text);
    /* AddressSanitizer otherwise refuses to run behind any preloaded library. */
    prepend_to_variable("ASAN_OPTIONS", "verify_asan_link_order=0");
    setenv(TABLES_VARIABLE,
           phrase_of("%" PRIx64 ":/proc/%d/fd/%d", recorder->run.tables->token, parent,
                     recorder->tables_fd)
               .text,
           1);
    signal(SIGXFSZ, invocation->inherited.on_file_too_large);
    signal(SIGCHLD, recorder->on_child);
    sigprocmask(SIG_SETMASK, &invocation->inherited.blocked, NULL);
    execvp(invocation->program[0], invocation->program);
}

static xo_status start_program(struct recorder *recorder)
{
    const pid_t parent = getpid();
    int report[2], failure = 0;
    if (pipe2(report, O_CLOEXEC) != 0)
        return file_failure(XO_ERROR, "start", recorder->invocation->program[0]);
    recorder->pid = fork();
    if (recorder->pid == 0) {
        exec_program(recorder, parent);
        _exit(write(report[1], &errno, sizeof errno) < 0 ? 126 : 127);
    }
    failure = recorder->pid < 0 ? errno : 0;
    close(report[1]);
    if (read(report[0], &failure, sizeof failure) > 0)
        waitpid(recorder->pid, NULL, 0);
    close(report[0]);
    errno = failure;
    return failure == 0 ? xo_ok()
                        : file_failure(XO_BAD_INPUT, "run", recorder->invocation->program[0]);
}

static void pass_on(struct recorder *recorder, const siginfo_t *signal)
{
    const int number = signal->si_signo;
    const bool is_from_keyboard = signal->si_code == SI_KERNEL && number != SIGHUP;
    /* The terminal has signalled the program too, and a signal from the program is not for it. */
    if (!is_from_keyboard && signal->si_pid != recorder->pid && recorder->pid > 0)
        kill(recorder->pid, number);
    if (number == SIGTERM || number == SIGHUP)
        recorder->run.stop_signal = number;
}

/* 0 if it cannot be read. */
static double main_thread_cpu_s(pid_t pid)
{
    /* The system time follows it. The second field is the name, in brackets. */
    enum { USER_TIME_FIELD = 14 };
    char *text = NULL;
    if (read_file(phrase_of("/proc/%d/task/%d/stat", pid, pid).text, 1 << 12, &text, NULL).code !=
        XO_OK)
        return 0;
    char *field = strrchr(text, ')');
    for (int i = 2; field != NULL && i < USER_TIME_FIELD; i++)
        field = strchr(field + 1, ' ');
    double ticks = 0;
    for (int i = 0; field != NULL && i < 2; i++)
        ticks += (double)strtoull(field, &field, 10);
    free(text);
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

/* Returns whether it ended in time. */
static bool wait_for_program(struct recorder *recorder, double deadline_s)
{
    while (!child_has_ended(recorder->pid)) {
        const double left_s = fmin(deadline_s - host_now_s(), 0.999);
        if (left_s <= 0)
            return false;
        siginfo_t signal;
        if (sigtimedwait(&recorder->watched, &signal, &(struct timespec){0, (long)(left_s * 1e9)}) >
                0 &&
            signal.si_signo != SIGCHLD)
            pass_on(recorder, &signal);
    }
    return true;
}

static void reap_program(pid_t pid, struct program_run *program)
{
    int status = 0;
    waitpid(pid, &status, 0);
    program->ending = WIFSIGNALED(status) ? ENDING_SIGNAL : ENDING_EXIT;
    program->exit_code =
        WIFSIGNALED(status) ? EXIT_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}

static xo_status run_program(struct recorder *recorder, double limit_s, const struct pids *spared)
{
    struct recorded_run *run = &recorder->run;
    const uint64_t start_tick = ticks_now();
    const double start_s = host_now_s();
    XO_TRY(start_program(recorder));
    const bool is_in_time = wait_for_program(recorder, start_s + limit_s);
    run->tables->is_closed = true;
    run->end_tick = ticks_now();
    run->program.run_s = host_now_s() - start_s;
    run->tick_s = run->program.run_s / (double)(run->end_tick - start_tick);
    run->main_thread_id = recorder->pid;
    run->main_thread_cpu_s = main_thread_cpu_s(recorder->pid);
    run->program.ending = ENDING_FOR;
    if (is_in_time)
        reap_program(recorder->pid, &run->program);
    else
        end_descendants(spared);
    /* The Ctrl-C that ended the program is not also one for the races. */
    recorder->pid = 0;
    for (siginfo_t signal; sigtimedwait(&recorder->watched, &signal, &(struct timespec){0}) > 0;)
        pass_on(recorder, &signal);
    return xo_ok();
}

static xo_status run_with_signals_watched(struct recorder *recorder, double limit_s)
{
    sigset_t before;
    sigemptyset(&recorder->watched);
    sigaddset(&recorder->watched, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(FORWARDED); i++) {
        struct sigaction action;
        if (sigaction(FORWARDED[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&recorder->watched, FORWARDED[i]);
    }
    recorder->on_child = signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &recorder->watched, &before);
    const struct pids spared = isfinite(limit_s) ? adopt_descendants() : (struct pids){0};
    const xo_status status = run_program(recorder, limit_s, &spared);
    free(spared.items);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}

xo_status record_program(const struct invocation *invocation, double limit_s, struct calls *calls,
                         int *stop_signal)
{
    struct recorder recorder = {.invocation = invocation, .tables_fd = -1, .library_fd = -1};
    TEXT_SET(recorder.run.program.name, basename(invocation->program[0]));
    TEXT_SET(recorder.run.program.cpu, host_describe("/").cpu);
    xo_status status = make_tables(&recorder);
    if (status.code == XO_OK)
        status = run_with_signals_watched(&recorder, limit_s);
    if (status.code == XO_OK)
        *calls = counted_calls(&recorder.run);
    *stop_signal = recorder.run.stop_signal;
    if (recorder.run.tables != NULL)
        munmap(recorder.run.tables, sizeof *recorder.run.tables);
    /* Memory cannot be sealed while a process has it mapped, as each traced one does. */
    if (status.code == XO_OK)
        calls->program.left_processes =
            fcntl(recorder.tables_fd, F_ADD_SEALS, F_SEAL_WRITE) != 0 && errno == EBUSY;
    close(recorder.tables_fd);
    close(recorder.library_fd);
    return status;
}
