#include "cub/device_sort.cuh"

cudaError_t device_sort_u32(device_sort *sort, void *keys, uint32_t *values)
{
    return sort_in_place<uint32_t>(sort, keys, values);
}

int cub_version(void)
{
    return CUB_VERSION;
}
