/* The timed loop touches only small operands (engine/touches.h), which costs threads, and copies to
 * the GPU, much time. So a time can fall where an operand outgrows the limit, and make a crossover
 * that a given program does not have. */
#ifndef ANALYSIS_TOUCH_LIMIT_H
#define ANALYSIS_TOUCH_LIMIT_H

#include "analysis/curves.h"

/* Whether an operand that is touched in the first of two races is too large for it in the second.
 */
bool outgrows_touch_limit(const struct race_key *below, const struct race_key *above);

/* The last size below the limit, if the GPU's wins end there, or such a fall lies within a
 * crossover's interval. Otherwise 0. */
int64_t size_at_touch_limit(const struct curve *curve);

#endif
