/* An operation of your own, with both its sides: one step of a solver, in double precision.
 *
 *     q = A p;  x += (r . r) / (p . q) p
 *
 * Define CPU_ONLY to build it without CUDA. */
#include <crossover/plugin.h>

#include <cblas.h>
#include <float.h>
#include <math.h>

enum { A, P, R, Q, X };

static xo_status describe(const xo_problem *problem, xo_work *work)
{
    const uint64_t n = (uint64_t)problem->dim[0], bytes = n * sizeof(double);
    if (problem->batch > 1 || n > 1 << 24)
        return xo_fail(XO_BAD_INPUT, "a step takes no batch, and at most 16M unknowns");
    work->operand[A] = (xo_operand){.bytes = n * bytes, .use = XO_READ};
    work->operand[P] = work->operand[R] = (xo_operand){.bytes = bytes, .use = XO_READ};
    work->operand[Q] = (xo_operand){.bytes = bytes, .use = XO_WRITTEN};
    work->operand[X] = (xo_operand){.bytes = bytes, .use = XO_READ | XO_WRITTEN};
    work->flops = (double)(2 * n * n + 6 * n);
    work->bytes_moved = (double)((n + 5) * bytes);
    work->reference_bytes = 2 * n * sizeof(long double);
    work->tolerance = 16 * DBL_EPSILON * sqrt((double)n);
    return xo_ok();
}

/* A heavy diagonal keeps p . q well away from zero. */
static void fill(const xo_problem *problem, uint64_t seed, const xo_call *inputs)
{
    double *a = inputs->operand[A], *p = inputs->operand[P], *r = inputs->operand[R],
           *x = inputs->operand[X];
    for (int64_t n = problem->dim[0], i = 0; i < n; i++) {
        for (int64_t j = 0; j < n; j++)
            a[i * n + j] = 2 * (i == j) + xo_random(&seed) / (double)n;
        p[i] = xo_random(&seed);
        r[i] = xo_random(&seed);
        x[i] = xo_random(&seed);
    }
}

/* The right q and then the right x, by the definition and in more digits. */
static xo_status reference(const xo_problem *problem, const xo_call *inputs, void *answers)
{
    const double *a = inputs->operand[A], *p = inputs->operand[P], *r = inputs->operand[R],
                 *x = inputs->operand[X];
    const int64_t n = problem->dim[0];
    long double *q = answers, rr = 0, pq = 0;
    for (int64_t i = 0; i < n; i++) {
        long double sum = 0;
        for (int64_t j = 0; j < n; j++)
            sum += (long double)a[i * n + j] * p[j];
        q[i] = sum;
        rr += (long double)r[i] * r[i];
        pq += p[i] * sum;
    }
    for (int64_t i = 0; i < n; i++)
        q[n + i] = x[i] + rr / pq * p[i];
    return xo_ok();
}

static double residual(const xo_problem *problem, const xo_call *inputs, const void *answers,
                       const xo_call *outputs)
{
    (void)inputs;
    const double *q = outputs->operand[Q], *x = outputs->operand[X];
    const long double *right = answers;
    double worst = 0;
    for (int64_t n = problem->dim[0], i = 0; i < n; i++) {
        worst = xo_worse(worst, fabs((double)(q[i] - right[i])));
        worst = xo_worse(worst, fabs((double)(x[i] - right[n + i])));
    }
    return worst;
}

static const xo_operation step = {
    .name = "step",
    .summary = "a solver's step: a gemv, two dots and an axpy; the shape is the unknowns",
    .operands = {"A", "p", "r", "q", "x"},
    .reusable = "A",
    .types = 1 << XO_F64,
    .min_rank = 1,
    .max_rank = 1,
    .describe = describe,
    .fill = fill,
    .reference = reference,
    .residual = residual,
};

struct plan {
    int n, threads;
    void *handle;
};

static xo_status prepare_cpu(void *state, const xo_request *request, const xo_call *buffers)
{
    (void)buffers;
    *(struct plan *)state =
        (struct plan){.n = (int)request->problem.dim[0], .threads = request->threads};
    return xo_ok();
}

/* The library has one thread count for all candidates, so each sets it for its turn. */
static xo_status begin_cpu(void *state)
{
    openblas_set_num_threads(((const struct plan *)state)->threads);
    return xo_ok();
}

static xo_status call_cpu(void *state, const xo_call *call)
{
    const int n = ((const struct plan *)state)->n;
    void *const *at = call->operand;
    cblas_dgemv(CblasRowMajor, CblasNoTrans, n, n, 1, at[A], n, at[P], 1, 0, at[Q], 1);
    const double alpha = cblas_ddot(n, at[R], 1, at[R], 1) / cblas_ddot(n, at[P], 1, at[Q], 1);
    cblas_daxpy(n, alpha, at[P], 1, at[X], 1);
    return xo_ok();
}

static const xo_backend on_cpu = {
    .name = "openblas",
    .op = "step",
    .side = XO_CPU,
    .traits = XO_TAKES_THREADS,
    .state_bytes = sizeof(struct plan),
    .prepare = prepare_cpu,
    .begin = begin_cpu,
    .call = call_cpu,
};

#ifndef CPU_ONLY
#include <cublas_v2.h>

static xo_status checked(cublasStatus_t status)
{
    return status ? xo_fail(XO_ERROR, "%s", cublasGetStatusString(status)) : xo_ok();
}

static xo_status prepare_gpu(void *state, const xo_request *request, const xo_call *buffers)
{
    (void)buffers;
    cublasHandle_t handle = NULL;
    XO_TRY(checked(cublasCreate(&handle)));
    *(struct plan *)state = (struct plan){.n = (int)request->problem.dim[0], .handle = handle};
    return checked(cublasSetStream(handle, request->stream));
}

/* Each dot brings its result to the host and waits for it, as in most solvers. So no graph can
 * hold this call. */
static xo_status call_gpu(void *state, const xo_call *call)
{
    cublasHandle_t handle = ((const struct plan *)state)->handle;
    const int n = ((const struct plan *)state)->n;
    void *const *at = call->operand;
    double one = 1, zero = 0, rr = 0, pq = 0;
    XO_TRY(
        checked(cublasDgemv(handle, CUBLAS_OP_T, n, n, &one, at[A], n, at[P], 1, &zero, at[Q], 1)));
    XO_TRY(checked(cublasDdot(handle, n, at[R], 1, at[R], 1, &rr)));
    XO_TRY(checked(cublasDdot(handle, n, at[P], 1, at[Q], 1, &pq)));
    return checked(cublasDaxpy(handle, n, &(double){rr / pq}, at[P], 1, at[X], 1));
}

static void release_gpu(void *state)
{
    if (((struct plan *)state)->handle != NULL)
        cublasDestroy(((struct plan *)state)->handle);
}

static const xo_backend on_gpu = {
    .name = "cublas",
    .op = "step",
    .side = XO_GPU,
    .state_bytes = sizeof(struct plan),
    .prepare = prepare_gpu,
    .call = call_gpu,
    .release = release_gpu,
};
#endif

static const xo_backend *const BACKENDS[] = {
    &on_cpu,
#ifndef CPU_ONLY
    &on_gpu,
#endif
    NULL,
};

const xo_module crossover_module = {
    .interface_version = XO_INTERFACE_VERSION,
    .backends = BACKENDS,
    .operations = (const xo_operation *const[]){&step, NULL},
};
