#include "openblas/openblas_module.h"

#include "common/scalars.h"

#include <crossover/operations.h>

struct gemm_plan {
    struct threading threading;
    xo_type type;
    xo_gemm_layout layout;
};

static xo_status prepare(void *state, const xo_request *request, const xo_call *buffers)
{
    (void)buffers;
    *(struct gemm_plan *)state = (struct gemm_plan){threading_of(request), request->problem.type,
                                                    xo_gemm_row_major(&request->problem)};
    return xo_ok();
}

static void multiply(const void *state, const xo_call *call, int64_t member)
{
    const struct gemm_plan *plan = state;
    const xo_gemm_factor *left = &plan->layout.left, *right = &plan->layout.right;
    const int m = (int)plan->layout.m, n = (int)plan->layout.n, k = (int)plan->layout.k;
    const int lda = (int)left->cols, ldb = (int)right->cols;
    const enum CBLAS_TRANSPOSE op_a = left->transposed ? CblasTrans : CblasNoTrans;
    const enum CBLAS_TRANSPOSE op_b = right->transposed ? CblasTrans : CblasNoTrans;
    const int64_t step = member * (int64_t)xo_type_bytes(plan->type);
    const void *a = (const char *)call->operand[left->operand] + step * m * k;
    const void *b = (const char *)call->operand[right->operand] + step * k * n;
    void *c = (char *)call->operand[XO_GEMM_C] + step * m * n;
    if (plan->type == XO_F32)
        cblas_sgemm(CblasRowMajor, op_a, op_b, m, n, k, 1, a, lda, b, ldb, 0, c, n);
    else if (plan->type == XO_F64)
        cblas_dgemm(CblasRowMajor, op_a, op_b, m, n, k, 1, a, lda, b, ldb, 0, c, n);
    else
        (plan->type == XO_C32 ? cblas_cgemm : cblas_zgemm)(CblasRowMajor, op_a, op_b, m, n, k,
                                                           one_of(plan->type), a, lda, b, ldb,
                                                           zero_of_any_type(), c, n);
}

static xo_status run(void *state, const xo_call *call)
{
    return for_each_member(state, call, multiply);
}

const xo_backend openblas_gemm = {
    .name = "openblas",
    .op = "gemm",
    .side = XO_CPU,
    .traits = XO_TAKES_THREADS,
    .methods = OPENBLAS_METHODS,
    .supports = threading_supports,
    .state_bytes = sizeof(struct gemm_plan),
    .prepare = prepare,
    .begin = threading_begin,
    .end = threading_end,
    .call = run,
};
