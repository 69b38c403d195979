/* A transform that destroys its input, and ends the process if it is ever given one twice. */
#include "fakes/fake.h"

#include <math.h>
#include <stdlib.h>

static const float DESTROYED = 12345;

struct fake_c2r {
    struct fake *fake;
    int64_t length;
};

static xo_status prepare(void *state, const xo_request *request, const xo_call *buffers)
{
    (void)buffers;
    const xo_problem *problem = &request->problem;
    *(struct fake_c2r *)state = (struct fake_c2r){request->shared, problem->dim[0]};
    const bool is_served = problem->type == XO_F32 && problem->rank == 1 && problem->batch == 1 &&
                           xo_has_variant(problem, "c2r");
    return is_served ? xo_ok() : xo_fail(XO_UNSUPPORTED, "only a single f32 c2r");
}

static void transform(const struct fake_work *work)
{
    const int64_t n = ((const struct fake_c2r *)work->plan)->length;
    float *in = work->call.operand[XO_FFT_IN], *out = work->call.operand[XO_FFT_OUT];
    if (in[0] == DESTROYED)
        abort();
    for (int64_t j = isnan(out[0]) ? 0 : n; j < n; j++) {
        double sum = 0;
        for (int64_t k = 0; 2 * k <= n; k++) {
            const double angle = 2 * M_PI * (double)(j * k % n) / (double)n;
            sum += (k == 0 || 2 * k == n ? 1 : 2) *
                   (in[2 * k] * cos(angle) - in[2 * k + 1] * sin(angle));
        }
        out[j] = (float)sum;
    }
    in[0] = DESTROYED;
}

static xo_status run_on_cpu(void *state, const xo_call *call)
{
    const struct fake_c2r *plan = state;
    transform(&(struct fake_work){.plan = plan, .call = *call});
    fake_spend(plan->fake, (double)plan->length * FAKE_CPU_ELEMENT_S);
    return xo_ok();
}

static xo_status enqueue(void *state, const xo_call *call)
{
    const struct fake_c2r *plan = state;
    return fake_enqueue(plan->fake,
                        (struct fake_work){transform, FAKE_KERNEL_S, .plan = plan, .call = *call});
}

#define FAKE_C2R .op = "fft", .state_bytes = sizeof(struct fake_c2r), .prepare = prepare

const xo_backend fake_cpu_c2r = {FAKE_C2R, .name = "fake-cpu", .side = XO_CPU, .call = run_on_cpu};
const xo_backend fake_gpu_c2r = {FAKE_C2R, .name = "fake-gpu", .side = XO_GPU,
                                 .traits = XO_TAKES_GRAPH | XO_TAKES_MAPPED, .call = enqueue};
