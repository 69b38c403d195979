#include "cub/radix_sort.cuh"

cudaError_t radix_sort_u64(radix_sort *sort, void *keys, uint32_t *values)
{
    return sort_in_place<uint64_t>(sort, keys, values);
}
