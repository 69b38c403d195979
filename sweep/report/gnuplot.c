#include "report/gnuplot.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_AT_ONCE = 16, TAIL_BYTES = 256 };

/* gnuplot exits with 0 on a full disk, so a picture only counts if it has its last bytes. */
static const struct {
    const char *extension, *ending;
} PICTURES[] = {{"svg", "</svg>"}, {"png", "IEND\xAE\x42\x60\x82"}};

struct job {
    pid_t pid;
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

static struct job start(const char *program, const char *folder, const char *name)
{
    remove_pictures(folder, name);
    struct job job = {.messages = memfd_create("gnuplot", MFD_CLOEXEC)};
    if (job.messages < 0) {
        job.error = errno;
        return job;
    }
    struct path script = drawing_file(".", name, "gp");
    char *arguments[] = {"gnuplot", "--default-settings", script.text, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, job.messages, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, job.messages, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    job.error = posix_spawn(&job.pid, program, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return job;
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

static bool has_whole_pictures(const char *folder, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(PICTURES); i++) {
        const struct path path = drawing_file(folder, name, PICTURES[i].extension);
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

/* Empty if the job drew its pictures. */
static struct phrase wait_for_complaint(const struct job *job, const char *folder, const char *name)
{
    if (job->error != 0)
        return phrase_of("%s", strerror(job->error));
    int status = 0;
    while (waitpid(job->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFSIGNALED(status))
        return phrase_of("%s", strsignal(WTERMSIG(status)));
    if (status == 0)
        return phrase_of("%s", has_whole_pictures(folder, name) ? "" : "a picture is incomplete");
    struct phrase tail;
    read_tail(job->messages, &tail);
    const char *said = text_trim(tail.text), *last_break = strrchr(said, '\n');
    if (said[0] == '\0')
        return phrase_of("exit status %d", WEXITSTATUS(status));
    return phrase_of("%s", last_break != NULL ? last_break + 1 : said);
}

static xo_status finish(const struct job *job, const char *folder, struct drawing *drawing)
{
    struct phrase complaint = wait_for_complaint(job, folder, drawing->name);
    if (job->messages >= 0)
        close(job->messages);
    drawing->is_drawn = complaint.text[0] == '\0';
    if (drawing->is_drawn)
        return xo_ok();
    remove_pictures(folder, drawing->name);
    return xo_fail(XO_ERROR, "gnuplot could not draw %.300s: %s",
                   drawing_file(folder, drawing->name, "gp").text, text_trim(complaint.text));
}

static size_t jobs_at_once(void)
{
    cpu_set_t cpus;
    /* One more than the CPUs, since jobs are waited for in order and do not end in it. */
    const int jobs = (sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1) + 1;
    return jobs < MOST_AT_ONCE ? (size_t)jobs : MOST_AT_ONCE;
}

xo_status gnuplot_draw(const char *program, const char *folder, struct drawing *drawings,
                       size_t count)
{
    struct job jobs[MOST_AT_ONCE] = {{0}};
    const size_t at_once = jobs_at_once();
    xo_status first = xo_ok();
    for (size_t started = 0, done = 0; done < count; done++) {
        for (; started < count && started < done + at_once; started++)
            jobs[started % MOST_AT_ONCE] = start(program, folder, drawings[started].name);
        const xo_status status = finish(&jobs[done % MOST_AT_ONCE], folder, &drawings[done]);
        first = first.code == XO_OK ? status : first;
    }
    return first;
}
