/* The dot product: a gemv of one row, and counted, filled and checked as that. */
#include "ops/numbers.h"

#include <crossover/operations.h>

extern const xo_operation gemv_operation;

static xo_status describe(const xo_problem *problem, xo_work *work)
{
    const xo_problem gemv = xo_dot_as_gemv(problem);
    return gemv_operation.describe(&gemv, work);
}

static void fill(const xo_problem *problem, uint64_t seed, const xo_call *inputs)
{
    const xo_problem gemv = xo_dot_as_gemv(problem);
    gemv_operation.fill(&gemv, seed, inputs);
}

static xo_status reference(const xo_problem *problem, const xo_call *inputs, void *result)
{
    const xo_problem gemv = xo_dot_as_gemv(problem);
    return gemv_operation.reference(&gemv, inputs, result);
}

static double residual(const xo_problem *problem, const xo_call *inputs, const void *result,
                       const xo_call *outputs)
{
    const xo_problem gemv = xo_dot_as_gemv(problem);
    return gemv_operation.residual(&gemv, inputs, result, outputs);
}

const xo_operation dot_operation = {
    .name = "dot",
    .summary = "the dot product of x and y; the shape is their length",
    .operands = {"x", "y", "result"},
    .reusable = "x",
    .types = FLOAT_TYPES,
    .min_rank = 1,
    .max_rank = 1,
    .describe = describe,
    .fill = fill,
    .reference = reference,
    .residual = residual,
};
