/* What does the harness add? Times a square sgemv through the engine and in a bare loop, by turns
 * in one process, and prints the ratio of their medians. */
#include "analysis/statistics.h"
#include "engine/race.h"
#include "session/candidates.h"
#include "system/host.h"
#include "worker/modules.h"

#include <cblas.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef HAVE_CUBLAS
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#endif

enum { TURNS = 15, BATCHES = 51, ALIGNMENT = 256 };

struct bench {
    struct modules modules;
    struct catalog catalog;
    struct pulse pulse;
    struct examples examples;
    struct order order;
    struct outcome outcome;
};

struct loop {
    int n, threads, calls;
    float *a, *x, *y;
    void (*run)(const struct loop *loop);
    void *handle, *stream;
};

static void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "harness_cost: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static void run_openblas(const struct loop *loop)
{
    openblas_set_num_threads(loop->threads);
    for (int i = 0; i < loop->calls; i++)
        cblas_sgemv(CblasRowMajor, CblasNoTrans, loop->n, loop->n, 1, loop->a, loop->n, loop->x, 1,
                    0, loop->y, 1);
}

static double bare_time_s(const struct loop *loop)
{
    double batch_s[BATCHES];
    for (int i = 0; i < BATCHES; i++) {
        const double start_s = host_now_s();
        loop->run(loop);
        batch_s[i] = (host_now_s() - start_s) / loop->calls;
    }
    return quantile(batch_s, BATCHES, 0.5);
}

static void write_order(struct bench *bench, const char *backend, const struct loop *loop)
{
    struct config config = {0};
    const struct phrase settings[] = {phrase_of("op=gemv"),
                                      phrase_of("shape=%d", loop->n),
                                      phrase_of("data=resident"),
                                      phrase_of("launch=stream"),
                                      phrase_of("backends=%s", backend),
                                      phrase_of("threads=%d", loop->threads)};
    config_add_sweep(&config, "harness", "harness");
    for (size_t i = 0; i < sizeof settings / sizeof settings[0]; i++)
        config_override(&config, settings[i].text);
    require(config_expand(&config).code == XO_OK, "its config is wrong");
    order_for(&(struct task){config.sweeps[0].races[0], &config.sweeps[0].policy, .attempt = 1},
              &bench->catalog, 1, &bench->order);
    require(bench->order.count > 0, "a backend is missing");
    bench->order.count = 1; /* the plain method, which comes first */
    config_release(&config);
}

static double engine_time_s(struct bench *bench)
{
    struct entrant entrant;
    require(modules_entrant(&bench->modules, &bench->order, 0, &entrant).code == XO_OK,
            "no module");
    race_run(&bench->modules.rig, &bench->examples, &bench->order, &entrant, &bench->outcome);
    require(bench->outcome.rows[0].status == XO_OK, bench->outcome.rows[0].note);
    return bench->outcome.rows[0].time_s.value;
}

static void compare(struct bench *bench, const char *backend, const struct loop *loop)
{
    double engine_s[TURNS], bare_s[TURNS];
    write_order(bench, backend, loop);
    for (int turn = 0; turn < TURNS; turn++) {
        engine_s[turn] = engine_time_s(bench);
        bare_s[turn] = bare_time_s(loop);
    }
    const double engine = quantile(engine_s, TURNS, 0.5), bare = quantile(bare_s, TURNS, 0.5);
    printf("%-8s %4dx%-4d %-13s engine %7.3f us, bare loop %7.3f us: %+.1f%%\n", backend, loop->n,
           loop->n, bench->order.candidates[0].setting, 1e6 * engine, 1e6 * bare,
           100 * (engine / bare - 1));
}

static float *filled(int count)
{
    float *values =
        aligned_alloc(ALIGNMENT, ((size_t)count * sizeof(float) / ALIGNMENT + 1) * ALIGNMENT);
    require(values != NULL, "out of memory");
    for (int i = 0; i < count; i++)
        values[i] = (float)(i % 13) / 13 + 0.5F;
    return values;
}

#ifdef HAVE_CUBLAS
static void run_cublas(const struct loop *loop)
{
    const float one = 1, zero = 0;
    for (int i = 0; i < loop->calls; i++) {
        const cublasStatus_t status = cublasSgemv(loop->handle, CUBLAS_OP_T, loop->n, loop->n, &one,
                                                  loop->a, loop->n, loop->x, 1, &zero, loop->y, 1);
        require(status == CUBLAS_STATUS_SUCCESS &&
                    cudaStreamSynchronize(loop->stream) == cudaSuccess,
                "cuBLAS failed");
    }
}

static float *uploaded(const float *values, int count)
{
    void *copy = NULL;
    const size_t bytes = (size_t)count * sizeof(float);
    require(cudaMalloc(&copy, bytes) == cudaSuccess &&
                cudaMemcpy(copy, values, bytes, cudaMemcpyHostToDevice) == cudaSuccess,
            "an upload failed");
    return copy;
}

static void compare_on_gpu(struct bench *bench, const struct loop *host)
{
    cublasHandle_t handle = NULL;
    cudaStream_t stream = NULL;
    require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess &&
                cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS &&
                cublasSetStream(handle, stream) == CUBLAS_STATUS_SUCCESS,
            "cuBLAS does not start");
    const int n = host->n;
    compare(bench, "cublas",
            &(struct loop){n, 1, 20, uploaded(host->a, n * n), uploaded(host->x, n),
                           uploaded(host->y, n), run_cublas, handle, stream});
}
#endif

static void compare_at(struct bench *bench, int n, int threads)
{
    const struct loop loop = {n,         threads,   n > 100 ? 20 : 200, filled(n * n),
                              filled(n), filled(n), .run = run_openblas};
    compare(bench, "openblas", &loop);
#ifdef HAVE_CUBLAS
    if (threads == 1 && bench->catalog.device_module != NOBODY)
        compare_on_gpu(bench, &loop);
#endif
    free(loop.a);
    free(loop.x);
    free(loop.y);
}

int main(int argc, char **argv)
{
    (void)argc;
    /* OpenBLAS reads this as it loads, which here is before main. A worker sets it in time. */
    if (getenv("OPENBLAS_THREAD_TIMEOUT") == NULL &&
        setenv("OPENBLAS_THREAD_TIMEOUT", "20", 1) == 0)
        execv("/proc/self/exe", argv);
    static struct bench bench;
    bench.modules.rig = (struct rig){.clock = host_clock(), .pulse = &bench.pulse};
    modules_find(&bench.catalog);
    modules_survey(&bench.modules, &bench.catalog);
    compare_at(&bench, 100, 1);
    /* Turns must not slow the CPU's own threads either. */
    compare_at(&bench, 1024, host_describe("/").usable_cpus);
    return EXIT_SUCCESS;
}
