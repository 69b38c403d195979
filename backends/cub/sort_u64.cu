#include "cub/device_sort.cuh"

cudaError_t device_sort_u64(device_sort *sort, void *keys, uint32_t *values)
{
    return sort_in_place<uint64_t>(sort, keys, values);
}
