#include "cub/device_sort.cuh"

cudaError_t device_sort_f32(device_sort *sort, void *keys, uint32_t *values)
{
    return sort_in_place<float>(sort, keys, values);
}
