/* What all GPU plans have in common: a stream, a channel to their kernel, and memory to free. Each
 * kind of GPU plan is a structure that begins with a gpu_plan. */
#ifndef LOWLATENCY_GPU_PLAN_H
#define LOWLATENCY_GPU_PLAN_H

#include "channel.h"
#include "kernel_graph.h"
#include "plan.h"

enum { PLAN_MAX_BUFFERS = 5 };

typedef struct gpu_plan gpu_plan;

typedef struct {
    size_t bytes; /* of the whole structure */
    /* Fills in the launch, the limits and the arguments, and calls gpu_plan_connect. */
    xo_status (*prepare)(gpu_plan *plan, const void *problem);
    xo_status (*execute)(gpu_plan *plan, const void *in, void *out);
    xo_status (*update_matrix)(gpu_plan *plan, const void *matrix);     /* optional */
    xo_status (*update_spectrum)(gpu_plan *plan, const void *spectrum); /* optional */
} gpu_plan_kind;

typedef enum { IN_GPU_MEMORY, IN_MAPPED_MEMORY } buffer_place;

struct gpu_plan {
    xo_lowlatency base;
    const gpu_plan_kind *kind;
    xo_lowlatency_options options; /* with the defaults filled in */
    cudaStream_t stream;
    kernel_launch launch;
    kernel_limits limits;
    void *arguments;        /* the kernel's, in the plan's own structure */
    kernel_port *port;      /* among them */
    bool arguments_changed; /* since the last launch */
    kernel_graph graph;
    uint32_t launch_count;
    /* Host memory that the next kernel reads and writes, other than the channel's; or NULL. */
    const void *input, *output;
    size_t vector_bytes; /* of each */
    size_t late_bytes;   /* as in channel_settings */
    channel link;
    int buffer_count;
    struct {
        void *memory;
        buffer_place place;
    } buffers[PLAN_MAX_BUFFERS];
};

xo_status gpu_plan_create(xo_lowlatency **created, const gpu_plan_kind *kind, const void *problem,
                          const xo_lowlatency_options *options);
/* The memory is freed with the plan. */
xo_status gpu_plan_allocate(gpu_plan *plan, buffer_place place, size_t bytes, void **memory);
xo_status gpu_plan_connect(gpu_plan *plan, size_t request_bytes, size_t reply_bytes);

#endif
