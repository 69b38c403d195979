/* How a gemv of a given shape is cut into blocks and threads. */
#ifndef BACKENDS_KERNELS_GEMV_TILING_H
#define BACKENDS_KERNELS_GEMV_TILING_H

#include "gemv_kernel.h"

gemv_tiling gemv_choose_tiling(gemv_sums work, bool transposed, size_t pack_bytes,
                               int multiprocessors);

#endif
