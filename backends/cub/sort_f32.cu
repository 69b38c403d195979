#include "cub/radix_sort.cuh"

cudaError_t radix_sort_f32(radix_sort *sort, void *keys, uint32_t *values)
{
    return sort_in_place<float>(sort, keys, values);
}
