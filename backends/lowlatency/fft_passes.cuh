/* The arithmetic of the FFT kernels: a forward transform of the points that a block's threads hold
 * in their registers. */
#ifndef LOWLATENCY_FFT_PASSES_CUH
#define LOWLATENCY_FFT_PASSES_CUH

#include "common/device.cuh"
#include "fft_kernel.h"

constexpr int radix = FFT_RADIX;
constexpr int log2_radix = FFT_LOG2_RADIX;

/* exp(-2 pi i turn / 2^log2_turns). Computing it is quicker than waiting for a table. */
template <typename Real> __device__ complex_of<Real> root_of_unity(int turn, int log2_turns)
{
    const float half_turns =
        static_cast<float>(-turn) * __int_as_float((127 + 1 - log2_turns) << 23); /* exact */
    complex_of<Real> root;
    if constexpr (sizeof(Real) == sizeof(float))
        sincospif(half_turns, &root.im, &root.re);
    else
        sincospi(double{half_turns}, &root.im, &root.re);
    return root;
}

template <typename Real> __device__ complex_of<Real> times_minus_i(complex_of<Real> z)
{
    return {z.im, -z.re};
}

template <typename Point> __device__ void dft2(Point &a, Point &b)
{
    const Point difference = a - b;
    a = a + b;
    b = difference;
}

template <typename Point> __device__ void dft4(Point &a, Point &b, Point &c, Point &d)
{
    const Point even_sum = a + c, even_difference = a - c;
    const Point odd_sum = b + d, odd_difference = times_minus_i(b - d);
    a = even_sum + odd_sum;
    b = even_difference + odd_difference;
    c = even_sum - odd_sum;
    d = even_difference - odd_difference;
}

template <typename Real> __device__ void dft8(complex_of<Real> (&v)[radix])
{
    constexpr Real half_root2 = static_cast<Real>(0.70710678118654752440);
    constexpr complex_of<Real> eighth_turn = {half_root2, -half_root2};
    dft4(v[0], v[2], v[4], v[6]);
    dft4(v[1], v[3], v[5], v[7]);
    const complex_of<Real> even[] = {v[0], v[2], v[4], v[6]};
    const complex_of<Real> odd[] = {v[1], v[3] * eighth_turn, times_minus_i(v[5]),
                                    times_minus_i(v[7] * eighth_turn)};
#pragma unroll
    for (int i = 0; i < radix / 2; i++) {
        v[i] = even[i] + odd[i];
        v[i + radix / 2] = even[i] - odd[i];
    }
}

/* Multiplies v[i] by root^i. Each power comes from two halves, which keeps rounding small. */
template <typename Point> __device__ void twiddle(Point (&v)[radix], Point root)
{
    Point power[radix];
    power[1] = root;
#pragma unroll
    for (int i = 1; i < radix; i++) {
        if (i > 1)
            power[i] = power[i / 2] * power[i - i / 2];
        v[i] = v[i] * power[i];
    }
}

/* Where a point lives in shared memory, so that strides of 1, 8 and 64 all avoid bank conflicts. */
__device__ inline int swizzled(int index)
{
    return index ^ (index >> log2_radix & 15);
}

/* The last pass of a length that is no power of 8: two butterflies of 4, or four of 2. */
template <typename Real>
__device__ void short_pass(complex_of<Real> (&v)[radix], complex_of<Real> first, int log2_points)
{
    using Point = complex_of<Real>;
    const Point eighth_turn = root_of_unity<Real>(1, log2_radix);
    const Point roots[] = {first, first * eighth_turn, times_minus_i(first),
                           times_minus_i(first * eighth_turn)};
    if (log2_points % log2_radix == 1) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            v[i + 4] = v[i + 4] * roots[i];
            dft2(v[i], v[i + 4]);
        }
        return;
    }
#pragma unroll
    for (int i = 0; i < 2; i++) {
        const Point square = roots[i] * roots[i];
        v[i + 2] = v[i + 2] * roots[i];
        v[i + 4] = v[i + 4] * square;
        v[i + 6] = v[i + 6] * (square * roots[i]);
        dft4(v[i], v[i + 2], v[i + 4], v[i + 6]);
    }
}

/* This thread's root in the pass that follows transforms of 2^log2_done points. */
template <typename Real> __device__ complex_of<Real> root_of_pass(int log2_done, int log2_points)
{
    const int log2_turns = min(log2_done + log2_radix, log2_points);
    return root_of_unity<Real>(
        static_cast<int>(threadIdx.x & ((1 << (log2_turns - log2_radix)) - 1)), log2_turns);
}

/* The step from transforms of 2^log2_done points to longer ones. `root()` is root_of_pass. */
template <typename Point, typename Root>
__device__ void run_pass(Point (&v)[radix], Point *points, int log2_done, int log2_points,
                         Root root)
{
    const int log2_threads = log2_points - log2_radix, log2_stride = log2_done - log2_radix;
    const int thread = static_cast<int>(threadIdx.x & ((1 << log2_threads) - 1));
    const int base = static_cast<int>((threadIdx.x - thread) * radix);
    const int low = thread & ((1 << log2_stride) - 1);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < radix; i++)
        points[swizzled(base + (thread - low) * radix + low + (i << log2_stride))] = v[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < radix; i++)
        v[i] = points[swizzled(base + thread + (i << log2_threads))];
    if (log2_done + log2_radix > log2_points) {
        short_pass(v, root(), log2_points);
    } else {
        twiddle(v, root());
        dft8(v);
    }
}

/* Stockham's FFT of at least 8 points, by points / 8 neighbouring threads. Before and after, v[i]
 * of the t-th is point t + i * points / 8. Every thread of the block calls it. `points` is its
 * shared memory. */
template <typename Real>
__device__ void transform(complex_of<Real> (&v)[radix], complex_of<Real> *points, int log2_points)
{
    dft8(v);
    for (int log2_done = log2_radix; log2_done < log2_points; log2_done += log2_radix)
        run_pass(v, points, log2_done, log2_points,
                 [=] { return root_of_pass<Real>(log2_done, log2_points); });
}

/* The same for a length that the compiler knows. Its roots are computed when it is made, which can
 * be while the input is on its way. */
template <typename Real, int log2_points> class fixed_transform
{
  public:
    __device__ fixed_transform()
    {
#pragma unroll
        for (int i = 0; i < passes; i++) {
            roots[i] = root_of_pass<Real>(log2_radix * (i + 1), log2_points);
#ifdef __CUDA_ARCH__ /* or the compiler would move that to where they are used */
            if constexpr (sizeof(Real) == sizeof(float))
                asm volatile("" : "+f"(roots[i].re), "+f"(roots[i].im));
#endif
        }
    }

    __device__ void run(complex_of<Real> (&v)[radix], complex_of<Real> *points) const
    {
        dft8(v);
#pragma unroll
        for (int i = 0; i < passes; i++)
            run_pass(v, points, log2_radix * (i + 1), log2_points, [&] { return roots[i]; });
    }

  private:
    static constexpr int passes = (log2_points - 1) / log2_radix;
    complex_of<Real> roots[passes];
};

#endif
