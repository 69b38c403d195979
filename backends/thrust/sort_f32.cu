#include "thrust/sort_by_key.cuh"

xo_status thrust_sort_f32(const thrust_sort *sort, const xo_call *arrays)
{
    return sort_arrays<float>(sort, arrays);
}
