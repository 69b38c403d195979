#include "opencl/opencl_module.h"

static xo_status identify(int number, xo_device_info *info)
{
    return find_device(number, &(cl_device_id){NULL}, info);
}

static void *stream_of(void *shared)
{
    return &((struct gpu *)shared)->stream;
}

static uint64_t cache_bytes(void *shared)
{
    return ((const struct gpu *)shared)->cache_bytes;
}

static xo_status wait_for_queue(void *shared)
{
    struct gpu *gpu = shared;
    gpu->downloading = (struct address_range){0};
    return opencl_status(clFinish(gpu->stream.queue));
}

/* A driver may read the host's memory at once, ahead of a queued download that is yet to write it.
 * NVIDIA's does. */
static xo_status upload(struct gpu *gpu, void *to, const void *from, uint64_t bytes)
{
    const xo_opencl_place there = locate(&gpu->stream, to);
    if ((uintptr_t)from < gpu->downloading.end && (uintptr_t)from + bytes > gpu->downloading.start)
        XO_TRY(wait_for_queue(gpu));
    return opencl_status(clEnqueueWriteBuffer(gpu->stream.queue, there.buffer, CL_FALSE,
                                              there.offset_bytes, bytes, from, 0, NULL, NULL));
}

/* Into pageable memory it blocks, as CUDA's does and as programs have it. On NVIDIA's driver, a
 * queued read and a wait can take 35 microseconds longer. */
static xo_status download(struct gpu *gpu, void *to, const void *from, uint64_t bytes)
{
    const xo_opencl_place there = locate(&gpu->stream, from);
    if (!is_pinned(gpu, to))
        return opencl_status(clEnqueueReadBuffer(gpu->stream.queue, there.buffer, CL_TRUE,
                                                 there.offset_bytes, bytes, to, 0, NULL, NULL));
    struct address_range *range = &gpu->downloading;
    if (range->end == 0 || (uintptr_t)to < range->start)
        range->start = (uintptr_t)to;
    if ((uintptr_t)to + bytes > range->end)
        range->end = (uintptr_t)to + bytes;
    return opencl_status(clEnqueueReadBuffer(gpu->stream.queue, there.buffer, CL_FALSE,
                                             there.offset_bytes, bytes, to, 0, NULL, NULL));
}

static xo_status copy(void *shared, xo_direction direction, void *to, const void *from,
                      uint64_t bytes)
{
    if (direction != XO_WITHIN_GPU)
        return (direction == XO_UPLOAD ? upload : download)(shared, to, from, bytes);
    const xo_opencl_stream *stream = stream_of(shared);
    const xo_opencl_place source = locate(stream, from), there = locate(stream, to);
    return opencl_status(clEnqueueCopyBuffer(stream->queue, source.buffer, there.buffer,
                                             source.offset_bytes, there.offset_bytes, bytes, 0,
                                             NULL, NULL));
}

static xo_status set(void *shared, void *to, int byte, uint64_t bytes)
{
    return opencl_fill(stream_of(shared), to, (unsigned char)byte, bytes);
}

/* A queue that takes times is slower at every command, so only a process that asks gets one. */
static xo_status start_profiling(struct gpu *gpu)
{
    cl_int error = CL_SUCCESS;
    XO_TRY(wait_for_queue(gpu));
    cl_command_queue queue = clCreateCommandQueue(gpu->stream.context, gpu->stream.device,
                                                  CL_QUEUE_PROFILING_ENABLE, &error);
    XO_TRY(opencl_status(error));
    clReleaseCommandQueue(gpu->stream.queue);
    gpu->stream.queue = queue;
    gpu->is_profiling = true;
    return xo_ok();
}

static xo_status mark(void *shared, int which)
{
    struct gpu *gpu = shared;
    if (!gpu->is_profiling)
        XO_TRY(start_profiling(gpu));
    if (gpu->marks[which] != NULL)
        clReleaseEvent(gpu->marks[which]);
    gpu->marks[which] = NULL;
    return opencl_status(
        clEnqueueMarkerWithWaitList(gpu->stream.queue, 0, NULL, &gpu->marks[which]));
}

static xo_status marked_s(void *shared, double *seconds)
{
    const struct gpu *gpu = shared;
    cl_ulong end_ns[2] = {0, 0};
    for (int i = 0; i < 2; i++)
        XO_TRY(opencl_status(clGetEventProfilingInfo(gpu->marks[i], CL_PROFILING_COMMAND_END,
                                                     sizeof end_ns[i], &end_ns[i], NULL)));
    *seconds = end_ns[1] > end_ns[0] ? (double)(end_ns[1] - end_ns[0]) / 1e9 : 0;
    return xo_ok();
}

static xo_status begin_graph(void *shared)
{
    (void)shared;
    return xo_fail(XO_UNSUPPORTED, "OpenCL has no graphs");
}

static xo_status read_sensors(void *shared, xo_sensors *sensors)
{
    (void)shared;
    (void)sensors;
    return xo_fail(XO_UNSUPPORTED, "OpenCL has no sensors");
}

const xo_device opencl_device = {
    .family = XO_OPENCL_FAMILY,
    .identify = identify,
    .open_numbered = open_gpu,
    .stream = stream_of,
    .cache_bytes = cache_bytes,
    .allocate = allocate_buffer,
    .release = release_buffer,
    .free_bytes = unallocated_bytes,
    .copy = copy,
    .set = set,
    .wait = wait_for_queue,
    .mark = mark,
    .marked_s = marked_s,
    .begin_graph = begin_graph,
    .read_sensors = read_sensors,
};
