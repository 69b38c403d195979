#include "fft_kernel.h"

#include "fft_blocks.cuh"
#include "port.cuh"

namespace
{

extern __shared__ uint4 shared[];

/* Read at the start, so that it has arrived by the end. */
__device__ uint32_t reply_tag(const kernel_port &port)
{
    return port.reply != nullptr ? first_tag(port) : 0;
}

/* The fence is cumulative: after the barrier, it covers the stores of the whole block. */
__device__ void announce_output(const kernel_port &port, uint32_t tag, bool had_input = true)
{
    if (port.reply == nullptr)
        return;
    if (__syncthreads_and(had_input) && threadIdx.x == 0) {
        asm volatile("fence.acq_rel.sys;" ::: "memory");
        send_word(port, blockIdx.x, 0, tag);
    }
    leave(port);
}

template <typename Real, bool convolves>
__global__ void __launch_bounds__(FFT_MAX_THREADS, 1) fft_in_block(fft_arguments fft)
{
    uint32_t tag = 0;
    run_in_block<convolves>(fft, reinterpret_cast<complex_of<Real> *>(shared), [&] {
        await_previous_kernel();
        tag = reply_tag(fft.port);
    });
    announce_output(fft.port, tag);
}

/* Turns a thread's words of the request, as a first load found them, into its points. Those that
 * came too early are loaded again. False if they do not come: the block's output is then wrong, so
 * it sends no reply, and the host asks again. */
template <typename Point>
__device__ bool receive(Point (&v)[radix], const fft_arguments &fft, int64_t first, int step,
                        uint32_t tag)
{
    constexpr int count = sizeof(Point) / WORD_BYTES;
    using words = pack_of<uint64_t, count>;
    words *const kept = reinterpret_cast<words *>(fft.last_request) + first;
    words last[radix], got[radix];
#pragma unroll
    for (int i = 0; i < radix; i++)
        last[i] = kept[i * step];
#pragma unroll
    for (int i = 0; i < radix; i++)
        got[i] = same_bits<words>(v[i]);
    bool is_missing = fft.port.is_late;
    for (idle_timer timer(fft.port.idle_ns); is_missing && !timer.has_expired();) {
        is_missing = false;
#pragma unroll
        for (int i = 0; i < radix; i++) {
#pragma unroll
            for (int j = 0; j < count; j++) {
                if (got[i].at[j] != last[i].at[j])
                    continue;
                got[i].at[j] = load_from_host(fft.port.request + (first + i * step) * count + j);
                is_missing = true;
            }
        }
    }
#pragma unroll
    for (int i = 0; i < radix; i++) {
        kept[i * step] = got[i];
#pragma unroll
        for (int j = 0; j < count; j++)
            got[i].at[j] ^= mask_of(tag);
        v[i] = same_bits<Point>(got[i]);
    }
    return !is_missing;
}

template <typename Real, bool convolves, int log2_points>
__global__ void __launch_bounds__(FFT_CLUSTER_MAX_THREADS, 1) fft_in_cluster(fft_arguments fft)
{
#if __CUDA_ARCH__ >= 900
    using Point = complex_of<Real>;
    uint32_t tag = 0;
    bool had_input = true;
    if (fft.last_request != nullptr)
        fft.in = fft.port.request;
    run_in_cluster<convolves, log2_points>(
        fft, reinterpret_cast<Point *>(shared),
        [&] {
            await_previous_kernel();
            tag = reply_tag(fft.port);
        },
        [&](Point(&v)[radix], int64_t first, int step) {
            if (fft.last_request != nullptr)
                had_input = receive(v, fft, first, step, tag);
        });
    announce_output(fft.port, tag, had_input);
#endif
}

template <typename Real, bool convolves> const void *cluster_kernel(int log2_points)
{
    constexpr int least = FFT_CLUSTER_LOG2_MIN_POINTS;
    void (*const kernels[])(fft_arguments) = {fft_in_cluster<Real, convolves, least>,
                                              fft_in_cluster<Real, convolves, least + 1>,
                                              fft_in_cluster<Real, convolves, least + 2>};
    return reinterpret_cast<const void *>(kernels[log2_points - least]);
}

} // namespace

const void *fft_block_kernel(bool is_double, bool convolves)
{
    void (*const kernels[2][2])(fft_arguments) = {
        {fft_in_block<float, false>, fft_in_block<float, true>},
        {fft_in_block<double, false>, fft_in_block<double, true>}};
    return reinterpret_cast<const void *>(kernels[is_double][convolves]);
}

const void *fft_cluster_kernel(bool is_double, bool convolves, int log2_points)
{
    const void *(*const finders[2][2])(int) = {
        {cluster_kernel<float, false>, cluster_kernel<float, true>},
        {cluster_kernel<double, false>, cluster_kernel<double, true>}};
    return finders[is_double][convolves](log2_points);
}
