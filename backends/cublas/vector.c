/* dot and axpy. */
#include "cublas/cublas_module.h"

#include "common/scalars.h"

#include <stdlib.h>

struct vector_plan {
    cublasHandle_t handle;
    xo_type type;
    int64_t length; /* of the whole batch */
    void *gemv;     /* the state of the batched gemv that stands in for a batch of dots */
};

static xo_status prepare(void *state, const xo_request *request, const xo_call *buffers)
{
    (void)buffers;
    struct vector_plan *plan = state;
    plan->type = request->problem.type;
    plan->length = request->problem.dim[0] * request->problem.batch;
    return cublas_handle_for(request, &plan->handle);
}

static xo_status prepare_dot(void *state, const xo_request *request, const xo_call *buffers)
{
    if (request->problem.batch == 1)
        return prepare(state, request, buffers);
    struct vector_plan *plan = state;
    xo_request as_gemv = *request;
    as_gemv.problem = xo_dot_as_gemv(&request->problem);
    plan->gemv = calloc(1, cublas_gemv.state_bytes);
    if (plan->gemv == NULL)
        return xo_fail(XO_OUT_OF_MEMORY, "out of memory");
    return cublas_gemv.prepare(plan->gemv, &as_gemv, buffers);
}

/* The result is left in GPU or mapped memory, and the engine brings it to where it is wanted. In
 * the default pointer mode the call would block, and could not be recorded in a graph. */
static xo_status enqueue_dot(void *state, const xo_call *call)
{
    const struct vector_plan *plan = state;
    if (plan->gemv != NULL)
        return cublas_gemv.call(plan->gemv, call);
    const cudaDataType type = cublas_type_of(plan->type);
    XO_TRY(cublas_status(cublasSetPointerMode(plan->handle, CUBLAS_POINTER_MODE_DEVICE)));
    const cublasStatus_t status =
        cublasDotEx_64(plan->handle, plan->length, call->operand[XO_DOT_X], type, 1,
                       call->operand[XO_DOT_Y], type, 1, call->operand[XO_DOT_RESULT], type, type);
    XO_TRY(cublas_status(cublasSetPointerMode(plan->handle, CUBLAS_POINTER_MODE_HOST)));
    return cublas_status(status);
}

static void release_dot(void *state)
{
    free(((struct vector_plan *)state)->gemv);
}

static xo_status enqueue_axpy(void *state, const xo_call *call)
{
    const struct vector_plan *plan = state;
    const cudaDataType type = cublas_type_of(plan->type);
    return cublas_status(cublasAxpyEx_64(plan->handle, plan->length, axpy_alpha_of(plan->type),
                                         type, call->operand[XO_AXPY_X], type, 1,
                                         call->operand[XO_AXPY_Y], type, 1, type));
}

const xo_backend cublas_dot = {
    .name = "cublas",
    .op = "dot",
    .side = XO_GPU,
    .traits = XO_TAKES_GRAPH | XO_TAKES_MAPPED,
    .state_bytes = sizeof(struct vector_plan),
    .prepare = prepare_dot,
    .call = enqueue_dot,
    .release = release_dot,
};

const xo_backend cublas_axpy = {
    .name = "cublas",
    .op = "axpy",
    .side = XO_GPU,
    .traits = XO_TAKES_GRAPH | XO_TAKES_MAPPED,
    .state_bytes = sizeof(struct vector_plan),
    .prepare = prepare,
    .call = enqueue_axpy,
};
