#include "fft_launch.h"

#include "fft_grid.h"

enum {
    MAX_POINTS = 16384,
    /* From here a cluster's two exchanges cost less than they save: for a few transforms, and for
     * enough to fill the GPU. Tuned on an H100. */
    LEAST_CLUSTER_POINTS = 1 << FFT_CLUSTER_LOG2_MIN_POINTS,
    LEAST_BATCHED_CLUSTER_POINTS = 8192
};

static kernel_launch launch_of(const void *kernel, fft_grid grid, const xo_lowlatency_fft *fft)
{
    return (kernel_launch){.kernel = kernel,
                           .blocks = grid.blocks,
                           .threads = grid.threads,
                           .shared_bytes = grid.shared_points * fft_point_bytes(fft),
                           .cluster_blocks = grid.cluster_blocks};
}

xo_status fft_check_size(const xo_lowlatency_fft *fft)
{
    if (fft->points < 1 || fft->batch < 1)
        return xo_fail(XO_BAD_INPUT, "an FFT's length and batch must be at least 1");
    if (fft->points > MAX_POINTS || (fft->points & (fft->points - 1)) != 0)
        return xo_fail(XO_UNSUPPORTED, "the length must be a power of two, up to %d", MAX_POINTS);
    if (fft->batch > INT32_MAX / FFT_RADIX)
        return xo_fail(XO_UNSUPPORTED, "more transforms than one launch can compute");
    return xo_ok();
}

xo_status fft_launch_prepare(fft_launch *prepared, const xo_lowlatency_fft *fft, fft_task task)
{
    XO_TRY(fft_check_size(fft));
    const kernel_limits *limits = &prepared->limits;
    prepared->arguments = (fft_arguments){.batch = fft->batch,
                                          .log2_points = log2_up(fft->points),
                                          .is_inverse = task == FFT_INVERSE};
    const bool convolves = task == FFT_CONVOLUTION;
    prepared->launch = launch_of(fft_block_kernel(fft->is_double, convolves),
                                 fft_grid_of_blocks(fft->points, fft->batch), fft);
    XO_TRY(kernel_load(prepared->launch.kernel, &prepared->limits));

    const bool fits_block = prepared->launch.threads <= FFT_MAX_THREADS &&
                            prepared->launch.shared_bytes <= limits->shared_bytes;
    const bool leaves_gpu_idle = fft->batch * FFT_RADIX <= limits->multiprocessors;
    if (limits->has_hopper_code && fft->points >= LEAST_CLUSTER_POINTS &&
        (!fits_block || leaves_gpu_idle || fft->points >= LEAST_BATCHED_CLUSTER_POINTS)) {
        prepared->launch =
            launch_of(fft_cluster_kernel(fft->is_double, convolves, log2_up(fft->points)),
                      fft_grid_of_clusters(fft->points, fft->batch), fft);
        return kernel_load(prepared->launch.kernel, &prepared->limits);
    }
    if (!fits_block)
        return xo_fail(XO_UNSUPPORTED, "this length needs thread block clusters: a GPU of compute "
                                       "capability 9.0 or later, and a build for it");
    return xo_ok();
}
