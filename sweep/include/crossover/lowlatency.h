/* gemv and FFT on the GPU, from host memory to host memory, in a few microseconds: no copy call,
 * no stream wait, and for a persistent plan no launch. docs/lowlatency.md is the guide.
 *
 * A plan belongs to the GPU that was current at its creation, which must be current whenever it is
 * used, and to one thread at a time. It keeps none of the caller's pointers. */
#ifndef CROSSOVER_LOWLATENCY_H
#define CROSSOVER_LOWLATENCY_H

#include <crossover/status.h>

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct xo_lowlatency xo_lowlatency;

/* Zero, or NULL in place of the whole, gives the default. */
typedef struct {
    /* Direct plans, the default, launch once per call and leave the GPU free in between. A
     * persistent plan keeps a kernel running, which waits for requests. */
    bool persistent;
    double idle_s;     /* a kernel leaves after this long without a request: 0.01; 0.0001 to 1 */
    double deadline_s; /* a call gives up with XO_TIMEOUT after this long: 5 */
} xo_lowlatency_options;

/* y = A x, or with `transposed` the transpose of A times x. A is row-major, with no gaps. */
typedef struct {
    int64_t rows, cols;
    bool transposed;
    bool is_double;
} xo_lowlatency_gemv;

/* Forward, unnormalised, one-dimensional transforms of interleaved complex numbers. */
typedef struct {
    int64_t points; /* a power of two, up to 16384 */
    int64_t batch;  /* transforms per call, following each other without gaps */
    bool is_double;
} xo_lowlatency_fft;

/* What a plan takes from the rest of the program. */
typedef struct {
    int multiprocessors, gpu_multiprocessors; /* that its kernel runs on, and that there are */
    double idle_s; /* for how long it holds them after a call; 0 for a direct plan */
} xo_lowlatency_price;

/* On failure `*plan` is NULL. XO_UNSUPPORTED means a fair problem that these kernels do not serve.
 * A gemv needs its matrix before the first call. An FFT can only be direct. */
xo_status xo_lowlatency_create_gemv(xo_lowlatency **plan, const xo_lowlatency_gemv *gemv,
                                    const xo_lowlatency_options *options);
xo_status xo_lowlatency_create_fft(xo_lowlatency **plan, const xo_lowlatency_fft *fft,
                                   const xo_lowlatency_options *options);
/* A plan that computes nothing, and takes NULL for both vectors: the floor under all others. */
xo_status xo_lowlatency_create_round_trip(xo_lowlatency **plan,
                                          const xo_lowlatency_options *options);

/* Copies a gemv's matrix, from host or GPU memory. Any GPU work that writes it must have ended. */
xo_status xo_lowlatency_update_matrix(xo_lowlatency *plan, const void *matrix);

/* Computes `out` from `in`, both in host memory, and spins until it is complete. They may be
 * pageable or pinned, and must not overlap. After XO_TIMEOUT `out` is undefined and the plan can be
 * used again; but an FFT's kernel may yet use pinned vectors, until xo_lowlatency_park succeeds. */
xo_status xo_lowlatency_execute(xo_lowlatency *plan, const void *in, void *out);

/* Returns once nothing of the plan is left on the GPU, without waiting out the idle limit. The next
 * call starts its kernel again. */
xo_status xo_lowlatency_park(xo_lowlatency *plan);

xo_lowlatency_price xo_lowlatency_price_of(const xo_lowlatency *plan);

/* Parks and frees the plan. NULL is allowed. */
void xo_lowlatency_destroy(xo_lowlatency *plan);

#ifdef __cplusplus
}
#endif

#endif
