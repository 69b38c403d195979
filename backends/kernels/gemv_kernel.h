/* The gemv kernel, which sees any gemv, plain or transposed and batched or not, as a list of sums.
 *
 * The row-major matrix is read in packs: as many neighbours in a row as one load can take.
 *   plain:       a sum is one element of y; its terms are the packs of a row.
 *   transposed:  a sum is one pack of y; its terms are the packs down a column. */
#ifndef BACKENDS_KERNELS_GEMV_KERNEL_H
#define BACKENDS_KERNELS_GEMV_KERNEL_H

#include <crossover/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GEMV_MAX_PACK_BYTES = 16,
    GEMV_LOG2_MAX_THREADS = 10,
    /* Loads that a thread issues before it uses the first. Four fill an H100's memory bus, and
     * eight slow small matrices down. */
    GEMV_LOADS_IN_FLIGHT = 4
};

typedef struct {
    int64_t sums; /* of the whole batch */
    int64_t sums_per_member;
    int64_t terms; /* of each sum */
} gemv_sums;

/* A block has width times lanes threads, and at least a warp. */
typedef struct {
    int log2_width; /* sums per block */
    int log2_lanes; /* threads of a block that share a sum */
    int splits;     /* blocks that share a sum */
} gemv_tiling;

typedef struct {
    const void *a, *x;
    void *y;
    gemv_sums work;
    gemv_tiling tiling;
    /* Only with splits: room for splits times sums, and a zeroed counter per block of sums. */
    void *partial_sums;
    unsigned *arrivals;
} gemv_arguments;

/* It needs a sum's worth of dynamic shared memory per thread. */
const void *gemv_kernel(xo_type type, size_t pack_bytes, bool transposed);

#ifdef __cplusplus
}
#endif

#endif
