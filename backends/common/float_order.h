/* The bits of a float as an unsigned integer that sorts as the float does, and back. */
#ifndef BACKENDS_COMMON_FLOAT_ORDER_H
#define BACKENDS_COMMON_FLOAT_ORDER_H

#include <stdint.h>

static inline uint32_t ordered_from_float(uint32_t bits)
{
    return bits ^ (-(bits >> 31) | 0x80000000U);
}

static inline uint32_t float_from_ordered(uint32_t ordered)
{
    return ordered ^ (((ordered >> 31) - 1) | 0x80000000U);
}

#endif
