/* What the checks of floating-point operations share. A scalar is one real number: half of a
 * complex one. */
#ifndef OPS_NUMBERS_H
#define OPS_NUMBERS_H

#include <crossover/plugin.h>

enum { FLOAT_TYPES = 1 << XO_F32 | 1 << XO_F64 | 1 << XO_C32 | 1 << XO_C64 };

/* The mean square of what fill_scalars gives. */
#define SCALAR_MEAN_SQUARE (7.0 / 12.0)

/* Random signs and magnitudes from 1/2 to 1: no term is small enough to go missing unnoticed. */
void fill_scalars(xo_type type, void *values, uint64_t count, uint64_t seed);

/* Rounds such floats down to 1/2 or 3/4, whose products add up exactly as far as a million. */
void coarsen_singles(float *values, uint64_t count);

static inline uint64_t scalars_per_element(xo_type type)
{
    return xo_is_complex(type) ? 2 : 1;
}

double epsilon_of(xo_type type);

/* References are held in double for single precision, and in long double for double. */
uint64_t wide_scalar_bytes(xo_type type);

/* The maximum norm of the difference between `values` and their wide reference; NaN if any is. */
double largest_error(xo_type type, const void *values, const void *reference, uint64_t count);

#endif
