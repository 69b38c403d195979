/* How a gemv of a given shape is cut into blocks and threads. */
#ifndef BACKENDS_KERNELS_GEMV_TILING_H
#define BACKENDS_KERNELS_GEMV_TILING_H

#include "gemv_kernel.h"

/* The size of block for matrices large enough to be bound by memory. Tuned on an H100. */
enum { GEMV_LOG2_STREAMING_THREADS = 8 };

typedef struct {
    int multiprocessors;
    int threads_each; /* of this kernel, that one of them runs at once in blocks of that size */
} gemv_room;

/* Splits not counted. */
static inline int64_t gemv_blocks(gemv_sums work, gemv_tiling tiling)
{
    return ((work.sums - 1) >> tiling.log2_width) + 1;
}

gemv_tiling gemv_choose_tiling(gemv_sums work, bool transposed, size_t pack_bytes, gemv_room gpu);

#endif
