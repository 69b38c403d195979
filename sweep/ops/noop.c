/* An empty kernel: the least that any call to the GPU costs. */
#include <crossover/plugin.h>

static xo_status describe(const xo_problem *problem, xo_work *work)
{
    (void)problem;
    (void)work;
    return xo_ok();
}

const xo_operation noop_operation = {
    .name = "noop",
    .summary = "an empty kernel; the shape, if any, is the threads launched",
    .max_rank = 1,
    .has_no_verdict = true,
    .describe = describe,
};
