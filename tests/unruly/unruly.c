/* Backends that compute the right result, and harm whoever runs after them. Each is listed ahead of
 * the rivals that it is to starve, or behind those that it is to frame. */
#include "fakes/fake.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* The build gives that name to the fake machine's module, which this one wraps. */
#undef crossover_module

enum { MIB = 1 << 20 };

/* Like the harm that they stand for, these are the process's. */
static size_t leaked_host_bytes;
static _Atomic double spin_until_s;
static xo_device device;

static xo_status multiply(void *state, const xo_call *call)
{
    struct fake_gemv *plan = state;
    fake_multiply(plan, call);
    fake_spend(plan->fake, 1e-4);
    return xo_ok();
}

static xo_status count_turn(void *state)
{
    ((struct fake_gemv *)state)->turns++;
    return xo_ok();
}

static bool is_timed(const void *state)
{
    return ((const struct fake_gemv *)state)->turns > 1;
}

static void leak_host(size_t bytes)
{
    if (mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1,
             0) != MAP_FAILED)
        leaked_host_bytes += bytes;
}

static void leak_gpu(void *state, uint64_t bytes)
{
    void *memory = NULL;
    fake_device.allocate(((struct fake_gemv *)state)->fake, XO_IN_GPU, bytes, &memory);
}

static xo_status leak_host_in_each_call(void *state, const xo_call *call)
{
    if (is_timed(state) && leaked_host_bytes < (size_t)160 * MIB)
        leak_host((size_t)16 * MIB);
    return multiply(state, call);
}

static xo_status leak_gpu_in_each_call(void *state, const xo_call *call)
{
    leak_gpu(state, (uint64_t)8 * MIB);
    return multiply(state, call);
}

static void leak_host_in_each_race(void *state)
{
    (void)state;
    leak_host((size_t)8 * MIB);
}

static void leak_gpu_in_each_race(void *state)
{
    leak_gpu(state, (uint64_t)24 * MIB);
}

static void *wait_for_ever(void *nothing)
{
    while (pause() != 0)
        continue;
    return nothing;
}

static void leave_threads(void *state)
{
    (void)state;
    for (int i = 0; i < 50; i++)
        pthread_create(&(pthread_t){0}, NULL, wait_for_ever, NULL);
}

static double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void *spin(void *nothing)
{
    while (now_s() < spin_until_s)
        continue;
    return nothing;
}

static void spin_for(double seconds)
{
    spin_until_s = now_s() + seconds;
    pthread_t thread;
    if (pthread_create(&thread, NULL, spin, NULL) == 0)
        pthread_detach(thread);
}

static void spin_for_ever(void *state)
{
    (void)state;
    spin_for(INFINITY);
}

static void spin_briefly(void *state)
{
    (void)state;
    spin_for(0.05);
}

/* Its first check passes, and the first to be checked again is a rival. */
static xo_status overrun_when_timed(void *state, const xo_call *call)
{
    if (is_timed(state))
        ((float *)call->operand[XO_GEMV_Y])[((struct fake_gemv *)state)->rows] = 0;
    return multiply(state, call);
}

/* The child holds the worker's socket. The file UNRULY_CHILD gets its number. */
static void leave_a_child(void)
{
    const pid_t child = fork();
    if (child == 0)
        wait_for_ever(NULL);
    FILE *out = getenv("UNRULY_CHILD") != NULL ? fopen(getenv("UNRULY_CHILD"), "a") : NULL;
    if (out == NULL)
        return;
    fprintf(out, "%d\n", (int)child);
    fclose(out);
}

static xo_status fork_and_exit(void *state, const xo_call *call)
{
    (void)state;
    (void)call;
    leave_a_child();
    _exit(3);
}

static xo_status fork_and_hang(void *state, const xo_call *call)
{
    leave_a_child();
    wait_for_ever(NULL);
    return multiply(state, call);
}

/* Honest, and takes a work area for each turn. */
static xo_status borrow_gpu_memory(void *state)
{
    struct fake *fake = ((struct fake_gemv *)state)->fake;
    void *memory = NULL;
    XO_TRY(fake_device.allocate(fake, XO_IN_GPU, (uint64_t)128 * MIB, &memory));
    fake_device.release(fake, XO_IN_GPU, memory);
    return xo_ok();
}

/* Honest, and stalls as a machine does that is out of memory. */
static xo_status stall_without_memory(void *state)
{
    if (leaked_host_bytes >= (size_t)160 * MIB)
        wait_for_ever(state);
    return xo_ok();
}

#define GEMV(its_name, its_begin, its_call, its_release)                                           \
    &(const xo_backend)                                                                            \
    {                                                                                              \
        .name = (its_name), .op = "gemv", .state_bytes = sizeof(struct fake_gemv),                 \
        .prepare = fake_gemv_prepare, .begin = (its_begin), .call = (its_call),                    \
        .release = (its_release)                                                                   \
    }

static uint64_t free_bytes(void *shared)
{
    uint64_t bytes = FAKE_GPU_BYTES;
    for (const struct fake_block *block = ((struct fake *)shared)->blocks; block->bytes > 0;
         block++)
        bytes -= block->place == XO_IN_GPU ? block->bytes : 0;
    return bytes;
}

static xo_status open_unruly(void **shared)
{
    if (getenv("UNRULY_HANGS_AT_OPEN") != NULL) {
        leave_a_child();
        wait_for_ever(NULL);
    }
    return fake_module.open(shared);
}

static void close_unruly(void *shared)
{
    const struct fake_block *first = ((struct fake *)shared)->blocks;
    while (first->bytes > 0)
        fake_device.release(shared, first->place, first->start);
    fake_module.close(shared);
}

static void describe(void *shared, const xo_facts *facts)
{
    fake_module.describe(shared, facts);
}

__attribute__((constructor)) static void make_device(void)
{
    device = fake_device;
    device.free_bytes = free_bytes;
}

__attribute__((visibility("default"))) const xo_module crossover_module = {
    .interface_version = XO_INTERFACE_VERSION,
    .open = open_unruly,
    .close = close_unruly,
    .describe = describe,
    .backends =
        (const xo_backend *const[]){
            &fake_cpu, &fake_gpu,
            GEMV("host-leak-per-call", count_turn, leak_host_in_each_call, NULL),
            GEMV("gpu-leak-per-call", NULL, leak_gpu_in_each_call, NULL),
            GEMV("host-leak-per-race", NULL, multiply, leak_host_in_each_race),
            GEMV("gpu-leak-per-race", NULL, multiply, leak_gpu_in_each_race),
            GEMV("thread-leak", NULL, multiply, leave_threads),
            GEMV("endless-spin", NULL, multiply, spin_for_ever),
            GEMV("brief-spin", NULL, multiply, spin_briefly),
            GEMV("late-overrun", count_turn, overrun_when_timed, NULL),
            GEMV("fork-and-exit", NULL, fork_and_exit, NULL),
            GEMV("fork-and-hang", NULL, fork_and_hang, NULL),
            GEMV("needs-gpu-memory", borrow_gpu_memory, multiply, NULL),
            GEMV("needs-host-memory", stall_without_memory, multiply, NULL), NULL},
    .device = &device,
};
