#include "openblas/openblas_module.h"

#include "common/scalars.h"

#include <crossover/operations.h>

struct gemv_plan {
    struct threading threading;
    xo_type type;
    enum CBLAS_TRANSPOSE transposition;
    int rows, cols;
    int64_t a_bytes, x_bytes, y_bytes; /* of one member of the batch */
};

static xo_status prepare(void *state, const xo_request *request, const xo_call *buffers)
{
    (void)buffers;
    const xo_gemv_layout layout = xo_gemv_row_major(&request->problem);
    const int64_t bytes = (int64_t)xo_type_bytes(request->problem.type);
    *(struct gemv_plan *)state = (struct gemv_plan){
        .threading = threading_of(request),
        .type = request->problem.type,
        .transposition = layout.transposed ? CblasTrans : CblasNoTrans,
        .rows = (int)layout.rows,
        .cols = (int)layout.cols,
        .a_bytes = bytes * layout.rows * layout.cols,
        .x_bytes = bytes * layout.x_length,
        .y_bytes = bytes * layout.y_length,
    };
    return xo_ok();
}

static void multiply(const void *state, const xo_call *call, int64_t member)
{
    const struct gemv_plan *plan = state;
    const void *a = (const char *)call->operand[XO_GEMV_A] + member * plan->a_bytes;
    const void *x = (const char *)call->operand[XO_GEMV_X] + member * plan->x_bytes;
    void *y = (char *)call->operand[XO_GEMV_Y] + member * plan->y_bytes;
    const int rows = plan->rows, cols = plan->cols;
    if (plan->type == XO_F32)
        cblas_sgemv(CblasRowMajor, plan->transposition, rows, cols, 1, a, cols, x, 1, 0, y, 1);
    else if (plan->type == XO_F64)
        cblas_dgemv(CblasRowMajor, plan->transposition, rows, cols, 1, a, cols, x, 1, 0, y, 1);
    else
        (plan->type == XO_C32 ? cblas_cgemv : cblas_zgemv)(CblasRowMajor, plan->transposition, rows,
                                                           cols, one_of(plan->type), a, cols, x, 1,
                                                           zero_of_any_type(), y, 1);
}

static xo_status run(void *state, const xo_call *call)
{
    return for_each_member(state, call, multiply);
}

const xo_backend openblas_gemv = {
    .name = "openblas",
    .op = "gemv",
    .side = XO_CPU,
    .traits = XO_TAKES_THREADS,
    .methods = OPENBLAS_METHODS,
    .supports = threading_supports,
    .state_bytes = sizeof(struct gemv_plan),
    .prepare = prepare,
    .begin = threading_begin,
    .end = threading_end,
    .call = run,
};
