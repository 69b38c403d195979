/* Run under `crossover trace` by tests/benchmarks/trace-cost. It times each routine by its name,
 * which is traced, and by its address in the library, which is not, in turns. */
#include <cblas.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TURNS = 1001, LARGEST = 512 };

static double a[LARGEST * LARGEST], x[LARGEST * LARGEST], y[LARGEST * LARGEST];

struct routines {
    __typeof__(cblas_ddot) *dot;
    __typeof__(cblas_dgemv) *gemv;
    __typeof__(cblas_dgemm) *gemm;
};

static void dot(const struct routines *routines, int n)
{
    routines->dot(n, a, 1, x, 1);
}

static void gemv(const struct routines *routines, int n)
{
    routines->gemv(CblasRowMajor, CblasNoTrans, n, n, 1, a, n, x, 1, 0, y, 1);
}

static void gemm(const struct routines *routines, int n)
{
    routines->gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, x, n, 0, y, n);
}

static const struct workload {
    const char *name;
    void (*call)(const struct routines *, int);
    int size, calls;
} WORKLOADS[] = {{"dot", dot, 8, 2000},    {"gemv", gemv, 4, 2000}, {"gemm", gemm, 4, 2000},
                 {"gemv", gemv, 128, 100}, {"gemv", gemv, 320, 50}, {"gemm", gemm, 64, 50},
                 {"gemm", gemm, 128, 10}};

static double call_ns(const struct workload *workload, const struct routines *routines)
{
    struct timespec start, end;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    for (int i = 0; i < workload->calls; i++)
        workload->call(routines, workload->size);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    return (1e9 * (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec)) /
           workload->calls;
}

static void find(void *routine, const char *name)
{
    void *address = dlsym(dlopen("libopenblas.so.0", RTLD_NOW), name);
    if (address == NULL)
        exit(1);
    memcpy(routine, &address, sizeof address);
}

int main(void)
{
    struct routines plain, traced = {cblas_ddot, cblas_dgemv, cblas_dgemm};
    find(&plain.dot, "cblas_ddot");
    find(&plain.gemv, "cblas_dgemv");
    find(&plain.gemm, "cblas_dgemm");
    for (int i = 0; i < LARGEST * LARGEST; i++)
        a[i] = x[i] = 1.0 / (1 + i % 7);
    for (size_t i = 0; i < sizeof WORKLOADS / sizeof *WORKLOADS; i++) {
        /* Means, since the tracer's rare long steps must count. */
        double plain_ns = 0, traced_ns = 0;
        for (int turn = 0; turn < TURNS; turn++) {
            plain_ns += call_ns(&WORKLOADS[i], &plain) / TURNS;
            traced_ns += call_ns(&WORKLOADS[i], &traced) / TURNS;
        }
        printf("%s %3d: %8.0f ns a call, and tracing adds %4.0f ns (%.1f%%)\n", WORKLOADS[i].name,
               WORKLOADS[i].size, plain_ns, traced_ns - plain_ns, 100 * (traced_ns / plain_ns - 1));
    }
    return 0;
}
