/* The honest fakes: a CPU, a GPU library, and a kernel that goes from host to host by itself. */
#include "fakes/fake.h"

#include "base/random.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static double uniform(uint64_t *random)
{
    return ((double)(random_next(random) >> 11) + 0.5) / 0x1p53;
}

static double gaussian(uint64_t *random)
{
    const double radius = sqrt(-2 * log(uniform(random)));
    return radius * cos(2 * M_PI * uniform(random));
}

xo_status fake_gemv_prepare(void *state, const xo_request *request, const xo_call *buffers)
{
    (void)buffers;
    const xo_problem *problem = &request->problem;
    if (problem->type != XO_F32 || strcmp(problem->variant, "n") != 0)
        return xo_fail(XO_UNSUPPORTED, "only plain f32");
    *(struct fake_gemv *)state =
        (struct fake_gemv){request->shared,  problem->dim[0], problem->dim[1], problem->batch,
                           request->threads, request->seed,   .bias = 1};
    return xo_ok();
}

static xo_status prepare_noisy(struct fake_gemv *plan, const xo_request *request, uint64_t identity)
{
    XO_TRY(fake_gemv_prepare(plan, request, NULL));
    plan->random = random_branch(plan->random, identity);
    plan->bias = exp(plan->fake->model.bias * gaussian(&plan->random));
    if (plan->fake->process_seed == 0)
        plan->fake->process_seed = request->seed;
    uint64_t shared =
        random_branch(random_branch(plan->fake->process_seed, (uint64_t)plan->cols), identity == 0);
    plan->bias *= exp(plan->fake->model.process * gaussian(&shared));
    plan->fake->race_start_s = plan->fake->now_s;
    return xo_ok();
}

static xo_status begin(void *state)
{
    struct fake_gemv *plan = state;
    struct fake *fake = plan->fake;
    plan->turn_start_s = fake->now_s;
    const double wave = sin(2 * M_PI * (fake->now_s - fake->race_start_s) / 0.2);
    const bool is_disturbed = fake->model.noise > 0 && uniform(&plan->random) < 0.05;
    fake->slowdown = plan->bias *
                     exp(fake->model.noise * gaussian(&plan->random) + fake->model.drift * wave) *
                     (is_disturbed ? 1.5 : 1);
    return xo_ok();
}

static xo_status end(void *state)
{
    ((struct fake_gemv *)state)->fake->slowdown = 1;
    return xo_ok();
}

/* Only a poisoned output is about to be looked at, so timed calls cost the tests no real time. */
void fake_multiply(const struct fake_gemv *plan, const xo_call *call)
{
    const float *a = call->operand[XO_GEMV_A], *x = call->operand[XO_GEMV_X];
    float *y = call->operand[XO_GEMV_Y];
    if (plan->fake->script.subnormal_factor > 0)
        plan->fake->has_subnormals = fpclassify(x[0]) == FP_SUBNORMAL;
    else if (!isnan(y[0]))
        return;
    for (int64_t row = 0; row < plan->batch * plan->rows; row++) {
        double sum = 0;
        for (int64_t col = 0; col < plan->cols; col++)
            sum += (double)a[row * plan->cols + col] * x[row / plan->rows * plan->cols + col];
        y[row] = (float)sum;
    }
}

static double elements_of(const struct fake_gemv *plan)
{
    return (double)(plan->rows * plan->cols * plan->batch);
}

static xo_status prepare_cpu(void *state, const xo_request *request, const xo_call *buffers)
{
    (void)buffers;
    struct fake_gemv *plan = state;
    XO_TRY(prepare_noisy(plan, request, (uint64_t)request->threads));
    plan->fake->now_s += plan->fake->model.plan;
    plan->fake->is_first_worker |= plan->rows == 8;
    if (plan->fake->is_first_worker && (double)plan->rows == plan->fake->model.glitch)
        plan->bias *= 30;
    return xo_ok();
}

static double settling_factor(const struct fake_gemv *plan)
{
    const double since_s = plan->fake->now_s - plan->turn_start_s;
    return plan->threads > 1 && since_s > 0.5e-3 && since_s < 2.5e-3 ? 1 + plan->fake->model.settle
                                                                     : 1;
}

static xo_status run_on_cpu(void *state, const xo_call *call)
{
    const struct fake_gemv *plan = state;
    for (int i = XO_GEMV_A; i <= XO_GEMV_Y; i++)
        if (fake_place_of(plan->fake, call->operand[i]) == XO_IN_GPU)
            return xo_fail(XO_ERROR, "the CPU was given GPU memory");
    fake_multiply(plan, call);
    if (plan->fake->model.equal != 0)
        fake_spend(plan->fake, FAKE_LAUNCH_S + FAKE_KERNEL_S + FAKE_WAIT_S +
                                   elements_of(plan) * FAKE_GPU_ELEMENT_S);
    else
        fake_spend(plan->fake,
                   settling_factor(plan) * (elements_of(plan) * FAKE_CPU_ELEMENT_S / plan->threads +
                                            (plan->threads > 1 ? FAKE_FORK_S : 0)));
    return xo_ok();
}

static xo_status prepare_gpu(void *state, const xo_request *request, const xo_call *buffers)
{
    (void)buffers;
    const struct fake *fake = request->shared;
    while ((double)request->problem.dim[0] == fake->model.compile)
        pause();
    return prepare_noisy(state, request, 0);
}

static void run_kernel(const struct fake_work *work)
{
    fake_multiply(work->plan, &work->call);
}

static bool stalls(struct fake_gemv *plan)
{
    const struct fake *fake = plan->fake;
    const bool counts =
        fake->model.paced == 0 || fake->now_s - fake->gpu_free_at_s >= fake->model.paced;
    return fake->model.stall > 0 && counts && ++plan->calls % (int64_t)fake->model.stall == 0;
}

static xo_status enqueue(void *state, const xo_call *call)
{
    struct fake_gemv *plan = state;
    const double spill = plan->fake->model.spill, elements = elements_of(plan);
    double cost_s =
        FAKE_KERNEL_S + (stalls(plan) ? FAKE_STALL_S : 0) +
        elements * (spill > 0 && elements >= spill ? 3 * FAKE_CPU_ELEMENT_S : FAKE_GPU_ELEMENT_S);
    for (int i = XO_GEMV_A; i <= XO_GEMV_Y; i++) {
        const xo_place place = fake_place_of(plan->fake, call->operand[i]);
        if (place == XO_IN_HOST)
            return xo_fail(XO_ERROR, "a kernel was given pageable memory");
        if (place == XO_IN_MAPPED)
            cost_s += i == XO_GEMV_A ? 8 * elements / FAKE_PINNED_BYTES_PER_S : FAKE_COPY_S / 2;
    }
    return fake_enqueue(plan->fake,
                        (struct fake_work){run_kernel, cost_s, .plan = plan, .call = *call});
}

static xo_status direct_supports(const xo_request *request, xo_place wanted[XO_MAX_OPERANDS])
{
    wanted[XO_GEMV_A] = wanted[XO_GEMV_X] = wanted[XO_GEMV_Y] = XO_IN_HOST;
    return request->home[XO_GEMV_A] == XO_RESIDENT
               ? xo_ok()
               : xo_fail(XO_UNSUPPORTED, "needs a resident matrix");
}

static xo_status load_matrix(void *state, const xo_call *call)
{
    struct fake_gemv *plan = state;
    const size_t bytes = (size_t)elements_of(plan) * sizeof(float);
    free(plan->own_matrix);
    plan->own_matrix = memcpy(malloc(bytes), call->operand[XO_GEMV_A], bytes);
    return xo_ok();
}

static xo_status run_directly(void *state, const xo_call *call)
{
    const struct fake_gemv *plan = state;
    fake_multiply(
        plan, &(xo_call){{plan->own_matrix, call->operand[XO_GEMV_X], call->operand[XO_GEMV_Y]}});
    fake_spend(plan->fake, FAKE_KERNEL_S + elements_of(plan) * FAKE_GPU_ELEMENT_S);
    return xo_ok();
}

static void note_price(const void *state, char *text, size_t bytes)
{
    (void)state;
    snprintf(text, bytes, "keeps a core spinning");
}

static void release_matrix(void *state)
{
    free(((struct fake_gemv *)state)->own_matrix);
}

#define FAKE_GEMV .op = "gemv", .state_bytes = sizeof(struct fake_gemv), .begin = begin, .end = end

const xo_backend fake_cpu = {FAKE_GEMV,
                             .name = "fake-cpu",
                             .side = XO_CPU,
                             .traits = XO_TAKES_THREADS | XO_SLOW_TO_PREPARE,
                             .prepare = prepare_cpu,
                             .call = run_on_cpu};

const xo_backend fake_gpu = {FAKE_GEMV,
                             .name = "fake-gpu",
                             .side = XO_GPU,
                             .traits = XO_TAKES_GRAPH | XO_TAKES_MAPPED,
                             .prepare = prepare_gpu,
                             .call = enqueue};

const xo_backend fake_direct = {FAKE_GEMV,
                                .name = "fake-direct",
                                .side = XO_GPU,
                                .traits = XO_SYNCHRONOUS,
                                .supports = direct_supports,
                                .prepare = prepare_gpu,
                                .load = load_matrix,
                                .call = run_directly,
                                .note = note_price,
                                .release = release_matrix};
