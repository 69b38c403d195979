#include "output/chart/chart_set.h"

#include "base/child.h"
#include "base/clock.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Starting gnuplot and loading its fonts costs as much as a chart, so each job draws several. */
enum { MAX_PER_JOB = 8, MAX_AT_ONCE = 16, TAIL_BYTES = 256 };

/* gnuplot exits with 0 on a full disk, so a picture only counts if it has its last bytes. */
static const struct {
    const char *extension, *ending;
    bool is_usual; /* every chart of a report has it */
} PICTURES[] = {
    {"svg", "</svg>", true}, {"png", "IEND\xAE\x42\x60\x82", true}, {"pdf", "%%EOF", false}};

struct job {
    const char *program, *folder;
    struct drawing *drawings;
    size_t count;
    bool is_stoppable; /* a signal may end it early */
    struct child_process child;
    int messages; /* a file in memory: unlike a pipe, it cannot fill up */
    int error;    /* the errno of a start that failed */
};

struct path drawing_file(const char *folder, const char *name, const char *extension)
{
    return path_join(folder, phrase_of("%s.%s", name, extension).text);
}

void remove_pictures(const char *folder, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(PICTURES); i++)
        if (PICTURES[i].is_usual)
            unlink(drawing_file(folder, name, PICTURES[i].extension).text);
}

struct path gnuplot_find(void)
{
    struct phrase folder;
    for (const char *rest = getenv("PATH"); text_next_item(&rest, ':', &folder);) {
        struct path program;
        struct stat about;
        if (realpath(path_join(folder.text, "gnuplot").text, program.text) != NULL &&
            stat(program.text, &about) == 0 && S_ISREG(about.st_mode) &&
            access(program.text, X_OK) == 0)
            return program;
    }
    return (struct path){""};
}

/* A command that measures blocks the signals that stop it, and takes them only as it exits. */
static bool is_told_to_stop(const struct job *job)
{
    sigset_t pending;
    return job->is_stoppable && sigpending(&pending) == 0 &&
           (sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
            sigismember(&pending, SIGHUP));
}

static int start_in_folder(struct job *job, posix_spawn_file_actions_t *actions,
                           char *const arguments[])
{
#if __GLIBC_PREREQ(2, 29)
    posix_spawn_file_actions_addchdir_np(actions, job->folder);
    return child_start(&job->child, job->program, actions, arguments);
#else
    /* The folder and the program are arguments, which the shell does not read as code. */
    char *by_shell[MAX_PER_JOB + 7] = {"sh", "-c", "CDPATH= cd -P -- \"$0\" && exec \"$@\"",
                                       (char *)job->folder, (char *)job->program};
    for (size_t i = 1; arguments[i] != NULL; i++)
        by_shell[4 + i] = arguments[i];
    return child_start(&job->child, "/bin/sh", actions, by_shell);
#endif
}

static void start(struct job *job)
{
    job->messages = -1;
    if (is_told_to_stop(job))
        return;
    struct phrase scripts[MAX_PER_JOB];
    char *arguments[MAX_PER_JOB + 3] = {"gnuplot", "--default-settings"};
    for (size_t i = 0; i < job->count; i++) {
        remove_pictures(job->folder, job->drawings[i].name);
        scripts[i] = phrase_of("./%s.gp", job->drawings[i].name);
        arguments[2 + i] = scripts[i].text;
    }
    job->messages = memfd_create("gnuplot", MFD_CLOEXEC);
    if (job->messages < 0) {
        job->error = errno;
        return;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, job->messages, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, job->messages, STDERR_FILENO);
    job->error = start_in_folder(job, &actions, arguments);
    posix_spawn_file_actions_destroy(&actions);
}

/* Returns how many of the file's last bytes it read. */
static size_t read_tail(int file, struct phrase *tail)
{
    const off_t end = lseek(file, 0, SEEK_END);
    *tail = (struct phrase){""};
    const ssize_t got =
        pread(file, tail->text, TAIL_BYTES, end > TAIL_BYTES ? end - TAIL_BYTES : 0);
    return got > 0 ? (size_t)got : 0;
}

static bool has_whole_pictures(const char *folder, const struct drawing *drawing)
{
    const char *only = drawing->only_format;
    for (size_t i = 0; i < COUNT_OF(PICTURES); i++) {
        if (only != NULL ? strcmp(only, PICTURES[i].extension) != 0 : !PICTURES[i].is_usual)
            continue;
        const struct path path = drawing_file(folder, drawing->name, PICTURES[i].extension);
        const int file = open(path.text, O_RDONLY | O_CLOEXEC);
        if (file < 0)
            return false;
        struct phrase tail;
        const size_t bytes = read_tail(file, &tail);
        close(file);
        if (memmem(tail.text, bytes, PICTURES[i].ending, strlen(PICTURES[i].ending)) == NULL)
            return false;
    }
    return true;
}

/* gnuplot's error message; empty if it succeeded. */
static struct phrase wait_for_error(struct job *job)
{
    if (job->error != 0)
        return phrase_of("%s", strerror(job->error));
    while (!is_told_to_stop(job) && !child_has_ended(job->child.pid))
        host_clock().sleep(NULL, 2e-3);
    const int status = child_end(&job->child, -1);
    if (status == 0)
        return phrase_of("%s", "");
    if (WIFSIGNALED(status))
        return phrase_of("%s", strsignal(WTERMSIG(status)));
    struct phrase tail;
    read_tail(job->messages, &tail);
    const char *output = text_trim(tail.text), *last_break = strrchr(output, '\n');
    if (output[0] == '\0')
        return phrase_of("exit status %d", WEXITSTATUS(status));
    return phrase_of("%s", last_break != NULL ? last_break + 1 : output);
}

/* A job's drawings succeed or fail together. */
static xo_status finish(struct job *job)
{
    struct phrase message = wait_for_error(job);
    if (job->messages >= 0)
        close(job->messages);
    for (size_t i = 0; i < job->count && message.text[0] == '\0'; i++)
        if (!has_whole_pictures(job->folder, &job->drawings[i]))
            message = phrase_of("a picture is incomplete");
    const bool is_drawn = message.text[0] == '\0';
    for (size_t i = 0; i < job->count; i++) {
        job->drawings[i].is_drawn = is_drawn;
        if (!is_drawn)
            remove_pictures(job->folder, job->drawings[i].name);
    }
    if (is_drawn)
        return xo_ok();
    return xo_fail(XO_ERROR, "gnuplot could not draw %.300s: %s",
                   drawing_file(job->folder, job->drawings->name, "gp").text,
                   text_trim(message.text));
}

static void draw_in_parallel(struct job all)
{
    cpu_set_t cpus;
    const size_t cpu_count =
        sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 1;
    const size_t at_once = MIN(cpu_count, MAX_AT_ONCE);
    const size_t per_job = MIN((all.count + at_once - 1) / at_once, MAX_PER_JOB);
    struct job jobs[MAX_AT_ONCE] = {{0}};
    for (size_t started = 0, done = 0; done * per_job < all.count; done++) {
        for (; started * per_job < all.count && started < done + at_once; started++) {
            struct job *job = &jobs[started % MAX_AT_ONCE];
            *job = all;
            job->drawings += started * per_job;
            job->count = MIN(all.count - started * per_job, per_job);
            start(job);
        }
        finish(&jobs[done % MAX_AT_ONCE]);
    }
}

xo_status gnuplot_draw(const char *program, const char *folder, struct drawing *drawings,
                       size_t count)
{
    /* A stop must take less than a second. That is enough to finish a single chart. */
    const struct job all = {program, folder, drawings, count, .is_stoppable = count > 1};
    draw_in_parallel(all);
    /* gnuplot stops at its first error. Drawing each failed chart alone finds the one at fault. */
    xo_status first = xo_ok();
    for (size_t i = 0; i < count; i++) {
        if (drawings[i].is_drawn)
            continue;
        struct job job = all;
        job.drawings += i;
        job.count = 1;
        start(&job);
        first = first_failure(first, finish(&job));
        if (is_told_to_stop(&all))
            return xo_fail(XO_STOPPED,
                           "stopped; `crossover report` on the folder draws its charts");
    }
    return first;
}
