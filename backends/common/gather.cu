/* One thread per element. A gather cannot work in place, so the values must be copied once anyway;
 * that copy packs both into one 16-byte record, which halves the scattered reads that follow. */
#include "common/gather.h"

namespace
{

constexpr unsigned BLOCK_THREADS = 256;

__global__ void set_aside(gather job, const uint32_t *values, const uint2 *values2)
{
    const uint32_t i = blockIdx.x * BLOCK_THREADS + threadIdx.x;
    if (i >= job.count)
        return;
    const uint2 pair = values2[i];
    static_cast<uint4 *>(job.records)[i] = make_uint4(pair.x, pair.y, values[i], 0);
    job.indices[i] = i;
}

__global__ void fetch_in_order(gather job, uint32_t *values, uint2 *values2)
{
    const uint32_t i = blockIdx.x * BLOCK_THREADS + threadIdx.x;
    if (i >= job.count)
        return;
    const uint4 record = __ldg(static_cast<const uint4 *>(job.records) + job.indices[i]);
    values2[i] = make_uint2(record.x, record.y);
    values[i] = record.z;
}

template <typename Kernel> cudaError_t launch(Kernel kernel, const gather *job, const xo_call *call)
{
    static_assert(sizeof(uint2) == sizeof(xo_sort_value2));
    kernel<<<(job->count - 1) / BLOCK_THREADS + 1, BLOCK_THREADS, 0, job->stream>>>(
        *job, static_cast<uint32_t *>(call->operand[XO_SORT_VALUES]),
        static_cast<uint2 *>(call->operand[XO_SORT_VALUES2]));
    return cudaGetLastError();
}

} // namespace

cudaError_t gather_prepare(gather *job, uint32_t count, cudaStream_t stream)
{
    job->count = count;
    job->stream = stream;
    const cudaError_t error = cudaMalloc(&job->indices, count * sizeof(uint32_t));
    return error != cudaSuccess ? error : cudaMalloc(&job->records, count * sizeof(uint4));
}

void gather_release(const gather *job)
{
    cudaFree(job->indices);
    cudaFree(job->records);
}

cudaError_t gather_begin(const gather *job, const xo_call *call)
{
    return launch(set_aside, job, call);
}

cudaError_t gather_end(const gather *job, const xo_call *call)
{
    return launch(fetch_in_order, job, call);
}
