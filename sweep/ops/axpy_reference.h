/* alpha x + y in wide arithmetic: a template for each_precision.h. */

static void NAMED(scale_and_add)(const xo_call *inputs, uint64_t scalars, bool is_complex,
                                 WIDE *sum)
{
    const NARROW *x = inputs->operand[XO_AXPY_X], *y = inputs->operand[XO_AXPY_Y];
    for (uint64_t i = 0; i < scalars; i++)
        sum[i] = XO_AXPY_ALPHA_REAL * (WIDE)x[i] + y[i];
    for (uint64_t i = 0; is_complex && i + 1 < scalars; i += 2) {
        sum[i] -= XO_AXPY_ALPHA_IMAGINARY * (WIDE)x[i + 1];
        sum[i + 1] += XO_AXPY_ALPHA_IMAGINARY * (WIDE)x[i];
    }
}
