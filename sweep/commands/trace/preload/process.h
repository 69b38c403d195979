/* A traced process's connection to the command's tables. The library is loaded into programs that
 * know nothing of it, so unlike the rest of the project it keeps its state in globals. */
#ifndef TRACE_PRELOAD_PROCESS_H
#define TRACE_PRELOAD_PROCESS_H

#include "tables.h"

#include <stddef.h>

/* NULL where the command cannot be reached. Calls are then only forwarded. */
extern struct tables *shared_tables;
/* How many objects the dynamic linker had loaded before the program began. */
extern size_t startup_objects;
/* From 1, across all processes. 0 until number_thread. */
extern _Thread_local uint32_t thread_number;

/* Does its work once. Another library's constructor may make a call before ours has run. */
void attach_process(void);
void number_thread(void);

static inline struct lane *own_lane(void)
{
    return &shared_tables->lanes[(thread_number - 1) % MAX_LANES];
}

/* So many threads get counters of their own. Later ones share as many again. */
enum { SEPARATE_THREADS = 64 };

static inline bool owns_counters(void)
{
    return thread_number < SEPARATE_THREADS;
}

/* A locked addition takes as long as a small BLAS call. */
static inline void add_to(_Atomic uint64_t *sum, uint64_t amount, bool is_own)
{
    if (is_own)
        atomic_store_explicit(sum, *sum + amount, memory_order_relaxed);
    else
        atomic_fetch_add_explicit(sum, amount, memory_order_relaxed);
}

static inline bool is_recording(void)
{
    return shared_tables != NULL &&
           !atomic_load_explicit(&shared_tables->is_closed, memory_order_relaxed);
}

#endif
