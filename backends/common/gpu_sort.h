/* What the backends over CUB and Thrust share. */
#ifndef BACKENDS_COMMON_GPU_SORT_H
#define BACKENDS_COMMON_GPU_SORT_H

#include "common/facts.h"

#include <crossover/operations.h>

#include <limits.h>

/* The plain method, number 0, takes up to one value array. The others are for two. */
static inline xo_status gpu_sort_supports(const xo_request *request,
                                          xo_place wanted[XO_MAX_OPERANDS])
{
    (void)wanted;
    const xo_sort_layout layout = xo_sort_layout_of(&request->problem);
    if ((request->method > 0) != (layout.value_arrays == 2))
        return xo_fail(XO_UNSUPPORTED, "%s", "");
    if (layout.length * layout.segments > INT_MAX)
        return xo_fail(XO_UNSUPPORTED, "built for fewer than 2^31 keys");
    return xo_ok();
}

static inline void add_cccl_version(const xo_facts *facts, int version)
{
    add_fact(facts, "version", "%d.%d.%d", version / 100000, version / 100 % 1000, version % 100);
}

#endif
