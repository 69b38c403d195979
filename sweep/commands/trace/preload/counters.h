/* Counts and times a call in the shared tables. */
#ifndef TRACE_PRELOAD_COUNTERS_H
#define TRACE_PRELOAD_COUNTERS_H

#include "process.h"
#include "sites.h"

struct timed_call {
    _Atomic uint64_t *count, *ticks; /* NULL for a call that is not counted */
    bool is_own;                     /* no other thread adds to them */
    struct counter *counter;         /* NULL if there was no room for one */
    struct lane *lane;
    uint64_t start_tick; /* 0 for a call that is taken to last as long as the last timed one */
};

void begin_timing(const struct call *call, const struct site *site, struct timed_call *timing);
void end_timing(const struct timed_call *timing);

#endif
