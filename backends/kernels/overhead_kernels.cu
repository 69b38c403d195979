#include "overhead_kernels.h"

namespace
{

__global__ void do_nothing()
{
}

/* Thread i moves the i-th 16 bytes, so a warp moves 512 in a row. The bytes that are left over go
 * to the first threads, one each. */
__global__ void copy(copy_arguments arguments)
{
    static_assert(sizeof(uint4) == COPY_BYTES_PER_THREAD);
    const int64_t thread = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const int64_t packs = arguments.bytes / COPY_BYTES_PER_THREAD;
    const int64_t spare = packs * COPY_BYTES_PER_THREAD + thread;
    if (thread < packs)
        static_cast<uint4 *>(arguments.to)[thread] =
            static_cast<const uint4 *>(arguments.from)[thread];
    if (spare < arguments.bytes)
        static_cast<char *>(arguments.to)[spare] = static_cast<const char *>(arguments.from)[spare];
}

} // namespace

const void *empty_kernel(void)
{
    return reinterpret_cast<const void *>(do_nothing);
}

const void *copy_kernel(void)
{
    return reinterpret_cast<const void *>(copy);
}
