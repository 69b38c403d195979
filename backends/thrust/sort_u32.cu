#include "thrust/sort_by_key.cuh"

xo_status thrust_sort_u32(const thrust_sort *sort, const xo_call *arrays)
{
    return sort_arrays<uint32_t>(sort, arrays);
}

int thrust_version(void)
{
    return THRUST_VERSION;
}
