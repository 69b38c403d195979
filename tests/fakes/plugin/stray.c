/* A 1x1 gemv for the fake GPU that does not join its stream, like a kernel on CUDA's default one.
 */
#include <crossover/operations.h>

static xo_status call(void *state, const xo_call *call)
{
    (void)state;
    float *const *at = (float *const *)call->operand;
    *at[XO_GEMV_Y] = *at[XO_GEMV_A] * *at[XO_GEMV_X];
    return xo_ok();
}

static const xo_backend stray = {.name = "stray", .op = "gemv", .side = XO_GPU, .call = call};
const xo_module crossover_module = {.interface_version = XO_INTERFACE_VERSION,
                                    .backends = (const xo_backend *const[]){&stray, NULL}};
