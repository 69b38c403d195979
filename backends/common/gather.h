/* Sorting two value arrays on the GPU by way of indices: gather_begin sets the values aside and
 * numbers them, the caller sorts those indices by key, and gather_end puts the values in order. */
#ifndef BACKENDS_COMMON_GATHER_H
#define BACKENDS_COMMON_GATHER_H

#include <crossover/operations.h>

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Starts zeroed, and owns its GPU memory. */
struct gather {
    uint32_t *indices;
    void *records;
    uint32_t count;
    cudaStream_t stream;
};

/* Release it whether or not this fails. */
cudaError_t gather_prepare(struct gather *gather, uint32_t count, cudaStream_t stream);
void gather_release(const struct gather *gather);

cudaError_t gather_begin(const struct gather *gather, const xo_call *call);
cudaError_t gather_end(const struct gather *gather, const xo_call *call);

#ifdef __cplusplus
}
#endif

#endif
