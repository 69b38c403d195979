#include "session/resources.h"

#include "base/host.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>

/* A BLAS maps a buffer of up to 128 MiB for its caller, and OpenMP a stack for each thread. */
static const double SPARE_BYTES = 256 << 20, SPARE_BYTES_PER_CPU = 16 << 20;

static void *wait_for_lock(void *lock)
{
    pthread_mutex_lock(lock);
    pthread_mutex_unlock(lock);
    return NULL;
}

/* How many of `wanted` threads can be alive at once. This thread starts them all: one that started
 * another would call malloc, which reserves 64 MiB of addresses for each thread that does. */
static int count_startable_threads(int wanted)
{
    pthread_t *threads = allocate_zeroed((size_t)wanted, sizeof *threads);
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, 256 << 10);
    pthread_mutex_lock(&lock);
    int started = 0;
    while (started < wanted &&
           pthread_create(&threads[started], &small_stack, wait_for_lock, &lock) == 0)
        started++;
    pthread_mutex_unlock(&lock);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    pthread_attr_destroy(&small_stack);
    free(threads);
    return started;
}

static rlim_t address_limit(void)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    return limit.rlim_cur;
}

xo_status check_thread_limit(int usable_cpus)
{
    /* The worker, a pool for the BLAS and one for OpenMP, and the GPU driver's few. */
    const int needed = 2 * usable_cpus + 4;
    const int started = count_startable_threads(needed);
    if (started == needed)
        return xo_ok();
    /* The error is the same whether threads or the addresses for their stacks ran out. */
    return xo_fail(XO_ERROR,
                   "measuring needs %d threads, and only %d could be started; raise %s`ulimit -u`, "
                   "or the container's limit on processes",
                   needed, started, address_limit() != RLIM_INFINITY ? "`ulimit -v`, " : "");
}

xo_status check_address_limit(pid_t worker, int usable_cpus)
{
    const double needed_bytes =
        host_footprint("/", worker).mapped_bytes + SPARE_BYTES + SPARE_BYTES_PER_CPU * usable_cpus;
    if (!(needed_bytes > (double)address_limit()))
        return xo_ok();
    /* The limit may have kept some of their threads from mapping anything. */
    return xo_fail(XO_ERROR,
                   "`ulimit -v` is %llu KiB, and the libraries need at least %.0f, perhaps several "
                   "times that; raise or remove it",
                   (unsigned long long)address_limit() / 1024, needed_bytes / 1024);
}
