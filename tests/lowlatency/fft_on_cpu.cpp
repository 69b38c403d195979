#include "fft_on_cpu.h"

#include "cuda_on_cpu.h"

#include "lowlatency/fft_blocks.cuh"

template <typename Real, bool convolves>
static void launch(const fft_arguments *fft, fft_grid grid, bool is_reversed)
{
    using Point = complex_of<Real>;
    run_on_cpu({grid.blocks, grid.threads, grid.cluster_blocks, grid.shared_points * sizeof(Point),
                is_reversed},
               [&](void *shared) {
                   Point *points = static_cast<Point *>(shared);
                   const auto nothing = [](auto &&...) {};
                   if (grid.cluster_blocks == 0)
                       run_in_block<convolves>(*fft, points, nothing);
                   else if (fft->log2_points == 12)
                       run_in_cluster<convolves, 12>(*fft, points, nothing, nothing);
                   else if (fft->log2_points == 13)
                       run_in_cluster<convolves, 13>(*fft, points, nothing, nothing);
                   else
                       run_in_cluster<convolves, 14>(*fft, points, nothing, nothing);
               });
}

void fft_on_cpu(const fft_arguments *fft, fft_grid grid, bool is_double, bool is_reversed)
{
    const auto launches = fft->spectrum != nullptr
                              ? (is_double ? launch<double, true> : launch<float, true>)
                              : (is_double ? launch<double, false> : launch<float, false>);
    launches(fft, grid, is_reversed);
}
