#include "cub/radix_sort.cuh"

cudaError_t radix_sort_u32(radix_sort *sort, void *keys, uint32_t *values)
{
    return sort_in_place<uint32_t>(sort, keys, values);
}

int cub_version(void)
{
    return CUB_VERSION;
}
