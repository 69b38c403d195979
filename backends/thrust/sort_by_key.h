/* Thrust's sorts, for C. Each type of key has a file of its own, to be compiled in parallel. */
#ifndef BACKENDS_THRUST_SORT_BY_KEY_H
#define BACKENDS_THRUST_SORT_BY_KEY_H

#include "thrust/pool.h"

#include <crossover/operations.h>

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

struct thrust_sort {
    int count;
    struct pool *pool;
    cudaStream_t stream;
};

/* Sorts the keys with those value arrays that are not NULL: two go behind a zip iterator. */
typedef xo_status thrust_sort_function(const struct thrust_sort *sort, const xo_call *arrays);
thrust_sort_function thrust_sort_u32, thrust_sort_u64, thrust_sort_f32;

int thrust_version(void);

#ifdef __cplusplus
}
#endif

#endif
