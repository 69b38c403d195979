#include "thrust/sort_by_key.cuh"

xo_status thrust_sort_u64(const thrust_sort *sort, const xo_call *arrays)
{
    return sort_arrays<uint64_t>(sort, arrays);
}
