/* Seeded random numbers (SplitMix64): the same on every machine. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stdint.h>

static inline uint64_t random_next(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

/* The seed of an independent stream. */
static inline uint64_t random_branch(uint64_t seed, uint64_t branch)
{
    uint64_t state = random_next(&seed) ^ branch;
    return random_next(&state);
}

#endif
