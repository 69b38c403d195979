/* What a report says about where its times come from. */
#ifndef MODEL_MACHINE_H
#define MODEL_MACHINE_H

#include <stdbool.h>

struct machine {
    char label[128];
    char cpu[128];
    int cpu_count;           /* that the run could use */
    char gpu[128];           /* whose times are shown; empty if none */
    bool is_gpu_recorded;    /* on another machine */
    char no_gpu_reason[256]; /* why this machine's GPU was not measured; empty if it was */
};

#endif
