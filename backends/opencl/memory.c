/* The engine computes with addresses, and OpenCL has buffers. So each buffer gets a range of
 * addresses with no memory behind them, where a stray access by the host faults. */
#include "opencl/opencl_module.h"

#include <stdlib.h>
#include <sys/mman.h>

static void discard(const struct gpu *gpu, xo_place place, struct allocation *allocation)
{
    if (allocation->address != NULL && place == XO_IN_GPU)
        munmap(allocation->address, allocation->bytes);
    else if (allocation->address != NULL)
        clEnqueueUnmapMemObject(gpu->stream.queue, allocation->whole, allocation->address, 0, NULL,
                                NULL);
    clFinish(gpu->stream.queue);
    if (allocation->past_guard != NULL)
        clReleaseMemObject(allocation->past_guard);
    if (allocation->whole != NULL)
        clReleaseMemObject(allocation->whole);
    free(allocation);
}

/* CLBlast takes its fast kernels only for operands that start their buffers, as a program's do.
 * Ours start after a guard, so that part is a sub-buffer, and padding gives it its alignment. */
static xo_status create_in_gpu(const struct gpu *gpu, struct allocation *made)
{
    const size_t alignment = gpu->alignment_bytes;
    cl_int error = CL_SUCCESS;
    made->padding_bytes = (alignment - XO_GUARD_BYTES % alignment) % alignment;
    made->whole = clCreateBuffer(gpu->stream.context, CL_MEM_READ_WRITE,
                                 made->padding_bytes + made->bytes, NULL, &error);
    XO_TRY(opencl_status(error));
    /* Drivers allocate on first use, which would fail in the middle of a race. */
    error = clEnqueueFillBuffer(gpu->stream.queue, made->whole, "", 1, 0, 1, 0, NULL, NULL);
    error = error == CL_SUCCESS ? clFinish(gpu->stream.queue) : error;
    XO_TRY(opencl_status(error == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : error));
    if (made->bytes > XO_GUARD_BYTES) {
        const cl_buffer_region region = {made->padding_bytes + XO_GUARD_BYTES,
                                         made->bytes - XO_GUARD_BYTES};
        made->past_guard =
            clCreateSubBuffer(made->whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
        XO_TRY(opencl_status(error));
    }
    void *range =
        mmap(NULL, made->bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED)
        return xo_fail(XO_OUT_OF_MEMORY, "no addresses are left; raise `ulimit -v`");
    made->address = range;
    return xo_ok();
}

/* OpenCL's way to pinned memory: a buffer that the driver allocates on the host, and that stays
 * mapped. Copies to and from it need no staging. */
static xo_status create_pinned(const struct gpu *gpu, struct allocation *made)
{
    cl_int error = CL_SUCCESS;
    made->whole = clCreateBuffer(gpu->stream.context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                 made->bytes, NULL, &error);
    XO_TRY(opencl_status(error));
    made->address =
        clEnqueueMapBuffer(gpu->stream.queue, made->whole, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           made->bytes, 0, NULL, NULL, &error);
    const bool is_full = error == CL_MAP_FAILURE || error == CL_OUT_OF_RESOURCES;
    return opencl_status(is_full ? CL_OUT_OF_HOST_MEMORY : error);
}

static struct allocation **list_of(struct gpu *gpu, xo_place place)
{
    return place == XO_IN_GPU ? &gpu->in_gpu : &gpu->in_pinned;
}

xo_status allocate_buffer(void *shared, xo_place place, uint64_t bytes, void **memory)
{
    struct gpu *gpu = shared;
    /* Some drivers would let it spill into host memory, and the row would time that. */
    if (place == XO_IN_GPU && bytes > unallocated_bytes(gpu))
        return opencl_status(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    struct allocation *made = calloc(1, sizeof *made);
    if (made == NULL)
        return xo_fail(XO_OUT_OF_MEMORY, "out of memory");
    made->bytes = bytes > 0 ? bytes : 1;
    const xo_status status =
        place == XO_IN_GPU ? create_in_gpu(gpu, made) : create_pinned(gpu, made);
    if (status.code != XO_OK) {
        discard(gpu, place, made);
        return status;
    }
    made->next = *list_of(gpu, place);
    *list_of(gpu, place) = made;
    *memory = made->address;
    return status;
}

void release_buffer(void *shared, xo_place place, void *memory)
{
    for (struct allocation **link = list_of(shared, place); *link != NULL; link = &(*link)->next) {
        struct allocation *allocation = *link;
        if (allocation->address == memory) {
            *link = allocation->next;
            discard(shared, place, allocation);
            return;
        }
    }
}

/* OpenCL does not tell what other programs hold. */
uint64_t unallocated_bytes(void *shared)
{
    const struct gpu *gpu = shared;
    uint64_t left = gpu->memory_bytes;
    for (const struct allocation *at = gpu->in_gpu; at != NULL; at = at->next)
        left -= at->bytes < left ? at->bytes : left;
    return left;
}

bool is_pinned(const struct gpu *gpu, const void *address)
{
    for (const struct allocation *at = gpu->in_pinned; at != NULL; at = at->next)
        if ((uintptr_t)address - (uintptr_t)at->address < at->bytes)
            return true;
    return false;
}

xo_opencl_place locate(const xo_opencl_stream *stream, const void *address)
{
    for (const struct allocation *at = ((const struct gpu *)stream)->in_gpu; at != NULL;
         at = at->next) {
        const size_t offset = (uintptr_t)address - (uintptr_t)at->address;
        if (offset >= at->bytes)
            continue;
        if (offset >= XO_GUARD_BYTES)
            return (xo_opencl_place){at->past_guard, offset - XO_GUARD_BYTES,
                                     at->bytes - XO_GUARD_BYTES};
        return (xo_opencl_place){at->whole, at->padding_bytes + offset,
                                 at->padding_bytes + at->bytes};
    }
    return (xo_opencl_place){0};
}
