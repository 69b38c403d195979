/* The timed loop touches only small operands (engine/touches.h), which costs threads, and copies to
 * the GPU, much time. So a time can fall where an operand outgrows the limit, and make a crossover
 * that a given program does not have. */
#ifndef ANALYSIS_TOUCH_LIMIT_H
#define ANALYSIS_TOUCH_LIMIT_H

#include "analysis/curves.h"

/* The last size below the limit, if the GPU's wins end there, or such a fall lies within a
 * crossover's interval. Otherwise 0. */
int64_t size_at_touch_limit(const struct curve *curve);

#endif
