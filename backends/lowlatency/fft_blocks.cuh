/* What a block of the FFT kernels does, from its input to its output. It has no PTX, so that the
 * tests can also run it on the CPU.
 *
 * An inverse transform is the conjugate of the conjugate's forward transform. A transform leaves
 * each thread the points that the next one wants from it, so a convolution multiplies in registers
 * and goes straight on. No output is written before all of its transform's input has been read.
 *
 * `shared` is the block's shared memory, and `start()` comes before any use of global memory. */
#ifndef LOWLATENCY_FFT_BLOCKS_CUH
#define LOWLATENCY_FFT_BLOCKS_CUH

#include "fft_passes.cuh"

template <typename Point> __device__ Point conjugate_if(bool condition, Point z)
{
    return {z.re, condition ? -z.im : z.im};
}

/* A thread's points of a convolution's spectrum: point `first` and every `step`-th after it, of a
 * spectrum that repeats every 2^log2_points. */
template <typename Point>
__device__ void load_spectrum(Point (&h)[radix], const fft_arguments &fft, int first, int step)
{
#pragma unroll
    for (int i = 0; i < radix; i++)
        h[i] = static_cast<const Point *>(
            fft.spectrum)[(first + i * step) & ((1 << fft.log2_points) - 1)];
}

/* The middle of a convolution. The next transform leaves the conjugate of the result. */
template <typename Point> __device__ void multiply(Point (&v)[radix], const Point (&h)[radix])
{
#pragma unroll
    for (int i = 0; i < radix; i++)
        v[i] = conjugate_if(true, v[i] * h[i]);
}

/* Transforms so short that their own threads would touch memory in scraps. The block moves its
 * points in order, through shared memory. A length below 8 is stretched to 8 with zeros between its
 * points, which only repeats its spectrum. A convolution then comes back stretched alike, and
 * multiplied by the stretch. */
template <bool convolves, typename Point>
__device__ void run_short(const fft_arguments &fft, Point *points, const Point *in, Point *out,
                          int count)
{
    const int log2_points = fft.log2_points;
    const int log2_stretch = max(log2_radix - log2_points, 0);
    const int log2_threads = log2_points + log2_stretch - log2_radix;
    const int thread = static_cast<int>(threadIdx.x & ((1 << log2_threads) - 1));
    const int first = static_cast<int>((threadIdx.x >> log2_threads << log2_points) + thread);
    const auto is_gap = [=](int i) { return (i & ((1 << log2_stretch) - 1)) != 0; };
    Point v[radix];
#pragma unroll
    for (int i = 0; i < radix; i++)
        v[i] = threadIdx.x + i * blockDim.x < count ? in[threadIdx.x + i * blockDim.x] : Point{};
#pragma unroll
    for (int i = 0; i < radix; i++)
        points[swizzled(static_cast<int>(threadIdx.x + i * blockDim.x))] =
            conjugate_if(fft.is_inverse, v[i]);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < radix; i++)
        v[i] = is_gap(i) ? Point{} : points[swizzled(first + (i >> log2_stretch << log2_threads))];
    transform(v, points, log2_points + log2_stretch);
    if constexpr (convolves) {
        Point h[radix];
        load_spectrum(h, fft, thread, 1 << log2_threads);
        multiply(v, h);
        transform(v, points, log2_points + log2_stretch);
        const float scale = 1.0F / static_cast<float>(1 << log2_stretch);
        __syncthreads();
#pragma unroll
        for (int i = 0; i < radix; i++)
            if (!is_gap(i))
                points[swizzled(first + (i >> log2_stretch << log2_threads))] = {scale * v[i].re,
                                                                                 scale * v[i].im};
    } else {
        __syncthreads();
#pragma unroll
        for (int i = 0; i < radix; i++)
            if (i < radix >> log2_stretch)
                points[swizzled(first + (i << log2_threads))] = v[i];
    }
    __syncthreads();
    for (int i = static_cast<int>(threadIdx.x); i < count; i += static_cast<int>(blockDim.x))
        out[i] = conjugate_if(convolves || fft.is_inverse, points[swizzled(i)]);
}

/* points / 8 threads share a transform and hold 8 points each, and a block takes as many whole
 * transforms as its threads allow. */
template <bool convolves, typename Point, typename Start>
__device__ void run_in_block(const fft_arguments &fft, Point *shared, Start start)
{
    constexpr int log2_min_coalesced_threads = 4; /* 128 bytes of f32 points in a row */
    const int log2_threads = max(fft.log2_points - log2_radix, 0);
    const int64_t members = blockDim.x >> log2_threads;
    const int64_t first = blockIdx.x * members;
    const int count = static_cast<int>(min(members, fft.batch - first)) << fft.log2_points;
    const Point *in = static_cast<const Point *>(fft.in) + (first << fft.log2_points);
    Point *out = static_cast<Point *>(fft.out) + (first << fft.log2_points);
    start();
    if (log2_threads < log2_min_coalesced_threads) {
        run_short<convolves>(fft, shared, in, out, count);
        return;
    }
    const int thread = static_cast<int>(threadIdx.x & ((1 << log2_threads) - 1));
    const int at = static_cast<int>((threadIdx.x - thread) * radix + thread);
    Point v[radix];
#pragma unroll
    for (int i = 0; i < radix; i++)
        v[i] = at < count ? in[at + (i << log2_threads)] : Point{};
    if constexpr (convolves) {
        /* In f32 there are registers to load the spectrum while the input is on its way. */
        constexpr bool loads_early = sizeof(Point) == 2 * sizeof(float);
        Point h[radix];
        if constexpr (loads_early)
            load_spectrum(h, fft, thread, 1 << log2_threads);
        transform(v, shared, fft.log2_points);
        if constexpr (!loads_early)
            load_spectrum(h, fft, thread, 1 << log2_threads);
        multiply(v, h);
        transform(v, shared, fft.log2_points);
    } else {
#pragma unroll
        for (int i = 0; i < radix; i++)
            v[i] = conjugate_if(fft.is_inverse, v[i]);
        transform(v, shared, fft.log2_points);
    }
#pragma unroll
    for (int i = 0; i < radix; i++)
        if (at < count)
            out[at + (i << log2_threads)] = conjugate_if(convolves || fft.is_inverse, v[i]);
}

#if !defined(__CUDACC__) || __CUDA_ARCH__ >= 900
/* So that no word is torn, if the host is writing it. */
template <typename Point> __device__ Point load_as_words(const Point *from)
{
    using words = pack_of<uint64_t, sizeof(Point) / WORD_BYTES>;
    const words loaded = *reinterpret_cast<const words *>(from);
    Point point;
    memcpy(&point, &loaded, sizeof point);
    return point;
}

/* Eight blocks share a transform, so that eight multiprocessors load, compute and store. One
 * radix-8 step leaves each block a transform an eighth as long, whose results are every eighth of
 * the whole; a second exchange gives each a contiguous eighth to store. Both exchanges write into
 * the other blocks' shared memory, and the cluster's barrier releases and acquires them.
 *
 * A convolution takes the same steps backwards: each block convolves its own eighth, and the
 * radix-8 step follows the second exchange. So it needs no more exchanges than one transform.
 *
 * `arrive(v, first, step)` gets a thread's points as they were loaded, and may replace them. */
template <bool convolves, int log2_points, typename Real, typename Start, typename Arrive>
__device__ void run_in_cluster(const fft_arguments &fft, complex_of<Real> *points, Start start,
                               Arrive arrive)
{
    using Point = complex_of<Real>;
    constexpr int part = 1 << (log2_points - log2_radix), threads = part / radix;
    constexpr int row = threads + FFT_GATHER_PADDING;
    const int rank = static_cast<int>(blockIdx.x % radix);
    const int column = static_cast<int>(rank * threads + threadIdx.x);
    const int64_t first = int64_t{blockIdx.x / radix} << log2_points;
    Point *gathered = points + part;
    Point *out = static_cast<Point *>(fft.out) + first;
    const auto exchange = [](const Point(&v)[radix], Point *to) {
#pragma unroll
        for (int i = 0; i < radix; i++)
            *static_cast<Point *>(__cluster_map_shared_rank(to, i)) = v[i];
        __cluster_barrier_arrive();
        __cluster_barrier_wait();
    };

    __cluster_barrier_arrive_relaxed();
    start();
    Point v[radix], h[radix];
#pragma unroll
    for (int i = 0; i < radix; i++)
        v[i] = load_as_words(static_cast<const Point *>(fft.in) + first + column + i * part);
    if constexpr (convolves)
        load_spectrum(h, fft, radix * threadIdx.x + rank, part);
    const Point root = root_of_unity<Real>(column, log2_points);
    const fixed_transform<Real, log2_points - log2_radix> eighth;
    arrive(v, first + column, part);
#pragma unroll
    for (int i = 0; i < radix; i++)
        v[i] = conjugate_if(!convolves && fft.is_inverse, v[i]);
    dft8(v);
    twiddle(v, root);
    __cluster_barrier_wait(); /* every block has started, so its shared memory exists */
    exchange(v, &points[column]);
#pragma unroll
    for (int i = 0; i < radix; i++)
        v[i] = points[threadIdx.x + i * threads];
        /* A loop, since each launch fetches its instructions anew. */
#pragma unroll 1
    for (int half = 0; half <= convolves; half++) {
        if (half > 0)
            multiply(v, h);
        eighth.run(v, points);
    }
    exchange(v, &gathered[rank * row + threadIdx.x]);
    if constexpr (convolves) {
#pragma unroll
        for (int i = 0; i < radix; i++)
            v[i] = gathered[i * row + threadIdx.x];
        twiddle(v, root);
        dft8(v);
#pragma unroll
        for (int i = 0; i < radix; i++)
            out[column + i * part] = conjugate_if(true, v[i]);
    } else {
#pragma unroll
        for (int i = 0; i < radix; i++) {
            const int at = static_cast<int>(threadIdx.x + i * threads);
            out[rank * part + at] =
                conjugate_if(fft.is_inverse, gathered[at % radix * row + at / radix]);
        }
    }
}
#endif

#endif
