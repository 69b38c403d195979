/* Whether an input is the same memory, with the same contents, as when this call last had it. */
#ifndef TRACE_PRELOAD_REUSE_H
#define TRACE_PRELOAD_REUSE_H

#include "call.h"
#include "process.h"

void note_reuse(struct counter *counter, const struct input inputs[MAX_INPUTS]);

/* After the first few short calls, only a share of them is looked at. No GPU wins them, and that
 * would add too much to them. */
static inline bool is_sample_due(const struct counter *counter, uint64_t one_in)
{
    enum { FIRST_CALLS = 1024, SHORT_US = 8 };
    const uint64_t count = counter->count;
    return count < FIRST_CALLS || count % one_in == 0 ||
           counter->ticks > count * SHORT_US * shared_tables->ticks_per_us;
}

#endif
