/* A gemv plan whose every call has a new input and is checked exactly, at a cost of O(rows + cols).
 * Its matrix is an outer product plus a diagonal, of small integers, none of them zero: each
 * element of y then depends on all of x, and no sum is ever rounded. For up to 4096 columns. */
#ifndef TESTS_LOWLATENCY_CHECKED_GEMV_H
#define TESTS_LOWLATENCY_CHECKED_GEMV_H

#include <crossover/lowlatency.h>

/* CTest's code for a test that was skipped. */
enum { EXIT_NO_GPU = 77 };

/* Calls run in bursts of up to this many, with nothing between them, and are checked afterwards. */
enum { BURST_CALLS = 32 };

typedef struct {
    xo_lowlatency *plan;
    int rows, cols;
    uint64_t random;
    float *left, *right; /* the outer product's factors */
    float *x, *y;        /* a burst of each */
} checked_gemv;

/* If there is none, it says so on stderr. */
bool has_gpu(void);
double monotonic_s(void);
/* From 0 up to, and not including, `bound`. */
uint32_t checked_gemv_random(checked_gemv *gemv, uint32_t bound);

/* To be closed even if it fails. */
xo_status checked_gemv_open(checked_gemv *gemv, int rows, int cols, xo_lowlatency_options options);
xo_status checked_gemv_change_matrix(checked_gemv *gemv);
/* XO_WRONG if any result is. */
xo_status checked_gemv_call(checked_gemv *gemv, int calls);
/* Two calls, between which the host spins for `pause_s`. */
xo_status checked_gemv_call_around_pause(checked_gemv *gemv, double pause_s);
void checked_gemv_close(checked_gemv *gemv);

#endif
