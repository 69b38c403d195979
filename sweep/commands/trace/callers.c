#include "commands/trace/recorder.h"

#include "base/child.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/memory.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* For all of addr2line's runs together. */
static const double MAX_LOOKUP_S = 1.5;

/* Two lines for each site: its function, then FILE:LINE. NULL if addr2line is not to be had. */
static FILE *look_up(const struct shared_site *sites, const size_t *chosen, size_t count,
                     double deadline_s)
{
    enum { LEADING = 5 };
    char **arguments = allocate_zeroed(LEADING + count + 1, sizeof *arguments);
    char(*offsets)[24] = allocate_zeroed(count, sizeof *offsets);
    memcpy(arguments,
           (const char *[LEADING]){"env", "addr2line", "-Cfs", "-e", sites[chosen[0]].object},
           LEADING * sizeof *arguments);
    for (size_t i = 0; i < count; i++) {
        snprintf(offsets[i], sizeof offsets[i], "%" PRIx64, sites[chosen[i]].offset);
        arguments[LEADING + i] = offsets[i];
    }
    const int fd = memfd_create("addr2line", MFD_CLOEXEC);
    struct child_process child;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fd, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    if (fd >= 0 && child_start(&child, "/usr/bin/env", &actions, arguments) == 0) {
        while (!child_has_ended(child.pid) && host_now_s() < deadline_s)
            usleep(2000);
        child_end(&child, -1);
    }
    posix_spawn_file_actions_destroy(&actions);
    free(offsets);
    free(arguments);
    return lseek(fd, 0, SEEK_SET) == 0 ? fdopen(fd, "r") : NULL;
}

/* Empty where addr2line does not know. */
static struct phrase next_line(FILE *in)
{
    char *line = NULL;
    struct phrase text = {""};
    if (in != NULL && getline(&line, &(size_t){0}, in) > 0 && line[0] != '?')
        TEXT_SET(text.text, line);
    free(line);
    text.text[strcspn(text.text, "(\n")] = '\0'; /* a C++ signature, or a remark */
    text_trim(text.text);
    return text;
}

static void name_caller(const struct shared_site *site, FILE *in, struct caller_name *name)
{
    struct phrase function = next_line(in), place = next_line(in);
    const char *line = strrchr(place.text, ':');
    /* In a stripped file it names the nearest exported function, which is another one. */
    if (line == NULL)
        function = phrase_of("%s", site->function);
    if (line == NULL || line[1] == '?' || line[1] == '0')
        place = site->object[0] != '\0'
                    ? phrase_of("%s+0x%" PRIx64, basename(site->object), site->offset)
                    : phrase_of("unknown");
    TEXT_SET(name->text, function.text[0] != '\0'
                             ? phrase_of("%.70s (%s)", function.text, place.text).text
                             : place.text);
}

struct caller_name *name_callers(const struct shared_site *sites)
{
    const double deadline_s = host_now_s() + MAX_LOOKUP_S;
    struct caller_name *names = allocate_zeroed(MAX_SITES, sizeof *names);
    size_t chosen[MAX_SITES];
    for (size_t first = 0; first < MAX_SITES; first++) {
        if (sites[first].symbol[0] == '\0' || names[first].text[0] != '\0')
            continue;
        size_t count = 1;
        chosen[0] = first;
        for (size_t i = first + 1; i < MAX_SITES; i++)
            if (sites[i].symbol[0] != '\0' && strcmp(sites[i].object, sites[first].object) == 0)
                chosen[count++] = i;
        FILE *in = host_now_s() < deadline_s ? look_up(sites, chosen, count, deadline_s) : NULL;
        for (size_t i = 0; i < count; i++)
            name_caller(&sites[chosen[i]], in, &names[chosen[i]]);
        if (in != NULL)
            fclose(in);
    }
    return names;
}
