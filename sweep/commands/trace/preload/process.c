#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

struct tables *shared_tables;
size_t startup_objects;
_Thread_local uint32_t thread_number;

static atomic_bool is_attached, has_called;

/* It leaves no descriptor open, which the program might close or count on getting. */
static struct tables *map_tables(const char *variable)
{
    char *path = NULL;
    const uint64_t token = strtoull(variable, &path, 16);
    struct stat details;
    if (*path++ != ':' || stat(path, &details) != 0 || details.st_size != sizeof(struct tables))
        return NULL;
    const int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    struct tables *tables = mmap(NULL, sizeof *tables, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    if (tables == MAP_FAILED)
        return NULL;
    if (tables->token == token)
        return tables;
    munmap(tables, sizeof *tables);
    return NULL;
}

static void begin_forked_child(void)
{
    thread_number = 0;
    has_called = false;
}

static int count_object(struct dl_phdr_info *object, size_t bytes, void *count)
{
    (void)object;
    (void)bytes;
    ++*(size_t *)count;
    return 0;
}

__attribute__((constructor)) void attach_process(void)
{
    if (atomic_exchange(&is_attached, true))
        return;
    const int program_errno = errno;
    const char *variable = getenv(TABLES_VARIABLE);
    dl_iterate_phdr(count_object, &startup_objects);
    shared_tables = variable != NULL ? map_tables(variable) : NULL;
    if (shared_tables != NULL) {
        shared_tables->loaded_processes++;
        pthread_atfork(NULL, NULL, begin_forked_child);
    }
    errno = program_errno;
}

void number_thread(void)
{
    thread_number = ++shared_tables->lane_count;
    own_lane()->thread_id = (int32_t)syscall(SYS_gettid);
    if (!atomic_exchange(&has_called, true))
        shared_tables->calling_processes++;
}
