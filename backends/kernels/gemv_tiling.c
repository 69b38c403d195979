#include "gemv_tiling.h"

#include "common/cuda_launch.h"

enum { LOG2_WARP = 5, LOG2_THREADS = 8, TERMS_PER_THREAD = 4, SPLIT_TERMS_PER_THREAD = 16 };

gemv_tiling gemv_choose_tiling(gemv_sums work, bool transposed, size_t pack_bytes,
                               int multiprocessors)
{
    const int log2_wanted_lanes = log2_up(divide_up(work.terms, TERMS_PER_THREAD));
    gemv_tiling tiling;
    if (transposed) {
        tiling.log2_width = (int)clamp(log2_up(divide_up(work.sums, multiprocessors)),
                                       log2_up(32 / (int64_t)pack_bytes), LOG2_WARP);
        tiling.log2_lanes = (int)clamp(log2_wanted_lanes, LOG2_WARP - tiling.log2_width,
                                       GEMV_LOG2_MAX_THREADS - tiling.log2_width);
    } else {
        tiling.log2_lanes = (int)clamp(log2_wanted_lanes, 0, LOG2_THREADS);
        tiling.log2_width = LOG2_THREADS - tiling.log2_lanes;
    }
    const int64_t blocks = divide_up(work.sums, 1 << tiling.log2_width);
    tiling.splits = (int)clamp((work.terms >> tiling.log2_lanes) / SPLIT_TERMS_PER_THREAD, 1,
                               2 * (int64_t)multiprocessors / blocks);
    return tiling;
}
