#include "ops/numbers.h"

#include "base/random.h"

#include <float.h>
#include <math.h>

void fill_scalars(xo_type type, void *values, uint64_t count, uint64_t seed)
{
    /* Each word keeps its signs and mantissas, and gets the exponent of 1/2. */
    const uint64_t kept = xo_is_double(type) ? 0x800FFFFFFFFFFFFFU : 0x807FFFFF807FFFFFU;
    const uint64_t exponent = xo_is_double(type) ? 0x3FE0000000000000U : 0x3F0000003F000000U;
    const uint64_t bytes = count * (xo_is_double(type) ? 8 : 4);
    uint64_t at = 0;
    for (; at + 8 <= bytes; at += 8) {
        const uint64_t word = (random_next(&seed) & kept) | exponent;
        memcpy((char *)values + at, &word, 8);
    }
    const uint64_t last = (random_next(&seed) & kept) | exponent;
    memcpy((char *)values + at, &last, bytes - at);
}

void coarsen_singles(float *values, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++)
        values[i] = copysignf(fabsf(values[i]) < 0.75F ? 0.5F : 0.75F, values[i]);
}

double epsilon_of(xo_type type)
{
    return xo_is_double(type) ? DBL_EPSILON : FLT_EPSILON;
}

uint64_t wide_scalar_bytes(xo_type type)
{
    return xo_is_double(type) ? sizeof(long double) : sizeof(double);
}

double largest_error(xo_type type, const void *values, const void *reference, uint64_t count)
{
    const bool is_double = xo_is_double(type);
    double largest = 0;
    for (uint64_t i = 0; i < count; i++) {
        const double error = fabs(
            is_double ? (double)(((const double *)values)[i] - ((const long double *)reference)[i])
                      : ((const float *)values)[i] - ((const double *)reference)[i]);
        if (isnan(error))
            return NAN;
        largest = error > largest ? error : largest;
    }
    return largest;
}
