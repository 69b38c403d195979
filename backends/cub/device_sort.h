/* CUB's sorts, for C. Each type of key has a file of its own, to be compiled in parallel. */
#ifndef BACKENDS_CUB_DEVICE_SORT_H
#define BACKENDS_CUB_DEVICE_SORT_H

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All pointers are to GPU memory. */
struct device_sort {
    int count, segments;
    int *offsets;     /* where each segment starts, and the last one ends; NULL for a single one */
    bool is_adaptive; /* DeviceSegmentedSort, which merges short segments, in place of the radix
                         sort */
    void *spare_keys, *spare_values;
    void *workspace; /* while it is NULL, a sort only sets workspace_bytes */
    size_t workspace_bytes;
    cudaStream_t stream;
};

/* In place. `values` may be NULL. */
typedef cudaError_t device_sort_function(struct device_sort *sort, void *keys, uint32_t *values);
device_sort_function device_sort_u32, device_sort_u64, device_sort_f32;

int cub_version(void);

#ifdef __cplusplus
}
#endif

#endif
