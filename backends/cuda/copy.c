#include "cuda/cuda_module.h"

#include <crossover/operations.h>

struct copy_plan {
    struct gpu *gpu;
    xo_direction direction;
    uint64_t bytes;
};

static xo_status supports(const xo_request *request, xo_place wanted[XO_MAX_OPERANDS])
{
    wanted[XO_COPY_IN] = request->home[XO_COPY_IN];
    wanted[XO_COPY_OUT] = request->home[XO_COPY_OUT];
    return xo_ok();
}

static xo_status prepare(void *state, const xo_request *request, const xo_call *buffers)
{
    (void)buffers;
    *(struct copy_plan *)state = (struct copy_plan){
        .gpu = request->shared,
        .direction = request->home[XO_COPY_IN] == XO_IN_HOST    ? XO_UPLOAD
                     : request->home[XO_COPY_OUT] == XO_IN_HOST ? XO_DOWNLOAD
                                                                : XO_WITHIN_GPU,
        .bytes = (uint64_t)(request->problem.dim[0] * request->problem.batch),
    };
    return xo_ok();
}

static xo_status enqueue(void *state, const xo_call *call)
{
    const struct copy_plan *plan = state;
    return cuda_device.copy(plan->gpu, plan->direction, call->operand[XO_COPY_OUT],
                            call->operand[XO_COPY_IN], plan->bytes);
}

const xo_backend cuda_copy = {
    .name = "cuda",
    .op = "copy",
    .side = XO_GPU,
    .traits = XO_TAKES_GRAPH,
    .supports = supports,
    .state_bytes = sizeof(struct copy_plan),
    .prepare = prepare,
    .call = enqueue,
};
