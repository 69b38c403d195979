/* A complex FFT of a power of two, or a convolution by two of them, that never leaves shared
 * memory: one read of the input, one write of the output. Direct plans and the `kernels` backend
 * both launch it. */
#ifndef LOWLATENCY_FFT_KERNEL_H
#define LOWLATENCY_FFT_KERNEL_H

#include "protocol.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    FFT_LOG2_RADIX = 3,
    FFT_RADIX = 1 << FFT_LOG2_RADIX, /* also the points per thread, and the blocks per cluster */
    FFT_MAX_THREADS = 1024,
    FFT_CLUSTER_MAX_THREADS = 256,
    FFT_CLUSTER_LOG2_MIN_POINTS = 12,
    FFT_GATHER_PADDING = 2 /* points after each block's row, against bank conflicts */
};

typedef struct {
    const void *in;       /* all three are aligned to one complex number */
    void *out;            /* may be `in` */
    const void *spectrum; /* for a convolution: one for the whole batch */
    /* For a cluster whose input is the port's request, in place of `in`: GPU memory with the words
     * that the last kernel read, zero at first. Otherwise NULL. */
    uint64_t *last_request;
    int64_t batch;
    int log2_points;
    bool is_inverse; /* never for a convolution */
    /* Left zeroed on an ordinary stream. Otherwise block i writes word i of the reply, once the
     * host can see its output. */
    kernel_port port;
} fft_arguments;

/* Whole transforms per block. */
const void *fft_block_kernel(bool is_double, bool convolves);
/* A cluster per transform of 4096, 8192 or 16384 points, for Hopper code only. */
const void *fft_cluster_kernel(bool is_double, bool convolves, int log2_points);

#ifdef __cplusplus
}
#endif

#endif
