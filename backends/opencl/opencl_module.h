/* An OpenCL device, with the empty kernel and the driver's own copies as backends. */
#ifndef BACKENDS_OPENCL_OPENCL_MODULE_H
#define BACKENDS_OPENCL_OPENCL_MODULE_H

#include "common/opencl_status.h"

/* A buffer, and the addresses that the engine knows it by. */
struct allocation {
    struct allocation *next;
    char *address;
    size_t bytes;
    cl_mem whole;
    size_t padding_bytes; /* of `whole`, before what `address` stands for */
    cl_mem past_guard;    /* the part of `whole` where an operand starts, or NULL */
};

struct gpu {
    xo_opencl_stream stream; /* first, so that a stream leads to its GPU */
    xo_device_info info;
    cl_ulong memory_bytes, cache_bytes;
    size_t alignment_bytes;                /* of a sub-buffer */
    struct allocation *in_gpu, *in_pinned; /* the newest first */
    struct address_range {
        uintptr_t start, end;
    } downloading; /* encloses the host memory of all queued downloads since the last wait */
    cl_event marks[2];
    bool is_profiling;
};

extern const xo_device opencl_device;
extern const xo_backend opencl_copy, opencl_noop;

/* devices.c: those of all platforms, numbered in the loader's order. */
xo_status find_device(int number, cl_device_id *device, xo_device_info *info);
/* Empty if the device does not tell. */
void read_device_text(cl_device_id device, cl_device_info what, char *text, size_t bytes);

/* module.c */
xo_status open_gpu(int number, void **shared);

/* memory.c: as the members of xo_device. */
xo_status allocate_buffer(void *shared, xo_place place, uint64_t bytes, void **memory);
void release_buffer(void *shared, xo_place place, void *memory);
uint64_t unallocated_bytes(void *shared);
bool is_pinned(const struct gpu *gpu, const void *address);
xo_opencl_place locate(const xo_opencl_stream *stream, const void *address);

#endif
