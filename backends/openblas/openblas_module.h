/* OpenBLAS, and the threading that its operations share. */
#ifndef BACKENDS_OPENBLAS_OPENBLAS_MODULE_H
#define BACKENDS_OPENBLAS_OPENBLAS_MODULE_H

#include <crossover/plugin.h>

#include <cblas.h>

extern const xo_backend openblas_gemv, openblas_gemm, openblas_dot, openblas_axpy;

/* The threads either share each call, or each take their own members of the batch. */
enum { METHOD_WITHIN_CALL, METHOD_ACROSS_BATCH };
#define OPENBLAS_METHODS                                                                           \
    {                                                                                              \
        "", "across-batch"                                                                         \
    }

/* The first member of every plan, so that these functions can serve as its callbacks. */
struct threading {
    int threads;
    bool is_across_batch;
    int64_t batch;
};

xo_status threading_supports(const xo_request *request, xo_place wanted[XO_MAX_OPERANDS]);
struct threading threading_of(const xo_request *request);
xo_status threading_begin(void *state);
xo_status threading_end(void *state);

typedef void (*member_function)(const void *plan, const xo_call *call, int64_t member);
void run_across_batch(const void *plan, const xo_call *call, member_function run_member);

static inline xo_status for_each_member(const void *plan, const xo_call *call,
                                        member_function run_member)
{
    const struct threading *threading = plan;
    if (threading->is_across_batch)
        run_across_batch(plan, call, run_member);
    else
        for (int64_t member = 0; member < threading->batch; member++)
            run_member(plan, call, member);
    return xo_ok();
}

#endif
