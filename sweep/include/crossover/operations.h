/* The built-in operations as a backend sees them: the order and the layout of their operands. */
#ifndef CROSSOVER_OPERATIONS_H
#define CROSSOVER_OPERATIONS_H

#include <crossover/plugin.h>

/* gemv: y = A x, or with variant "t" the transpose (never conjugated). A has dim[0] rows and dim[1]
 * columns, and is row-major unless the variant has "col". */
enum { XO_GEMV_A, XO_GEMV_X, XO_GEMV_Y };

/* Any gemv, restated for a row-major matrix: a column-major one is its transpose in memory. */
typedef struct {
    int64_t rows, cols;
    bool transposed;
    int64_t x_length, y_length;
} xo_gemv_layout;

static inline xo_gemv_layout xo_gemv_row_major(const xo_problem *problem)
{
    const bool by_column = xo_has_variant(problem, "col");
    xo_gemv_layout layout;
    layout.rows = problem->dim[by_column ? 1 : 0];
    layout.cols = problem->dim[by_column ? 0 : 1];
    layout.transposed = xo_has_variant(problem, "t") != by_column;
    layout.x_length = layout.transposed ? layout.rows : layout.cols;
    layout.y_length = layout.transposed ? layout.cols : layout.rows;
    return layout;
}

/* fft: out of place, unnormalised, row-major, with interleaved complex numbers. "c2c" and "r2c" go
 * forward; "c2r" goes backward and may destroy its input. The type is the precision. */
enum { XO_FFT_IN, XO_FFT_OUT };

typedef enum { XO_FFT_C2C, XO_FFT_R2C, XO_FFT_C2R } xo_fft_kind;

typedef struct {
    xo_fft_kind kind;
    int64_t points;        /* of one transform */
    int64_t spectrum_last; /* the spectrum's last dimension: n / 2 + 1 if the signal is real */
    int64_t in_length, out_length; /* of one transform, in real or complex elements */
} xo_fft_layout;

static inline xo_fft_layout xo_fft_layout_of(const xo_problem *problem)
{
    const int64_t last = problem->dim[problem->rank - 1];
    xo_fft_layout layout;
    layout.kind = XO_FFT_C2C;
    if (xo_has_variant(problem, "r2c"))
        layout.kind = XO_FFT_R2C;
    if (xo_has_variant(problem, "c2r"))
        layout.kind = XO_FFT_C2R;
    layout.points = problem->dim[0] * problem->dim[1] * problem->dim[2];
    layout.spectrum_last = layout.kind == XO_FFT_C2C ? last : last / 2 + 1;
    const int64_t spectrum = layout.points / last * layout.spectrum_last;
    layout.in_length = layout.kind == XO_FFT_C2R ? spectrum : layout.points;
    layout.out_length = layout.kind == XO_FFT_R2C ? spectrum : layout.points;
    return layout;
}

/* copy: dim[0] times batch bytes. The variant ("upload", "download" or "device") fixes the home of
 * both operands, so a backend sees in the request's `home` where they are. */
enum { XO_COPY_IN, XO_COPY_OUT };

/* noop has no operands. dim[0] times batch threads are launched. */

#endif
