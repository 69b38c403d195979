/* The direct FFT and convolution. Their kernel reads and writes host memory itself: the caller's if
 * that is pinned, and otherwise a pinned copy. A cluster's input, unless it is long, is sent as a
 * request instead. That is written past the caches, so the GPU reads it twice as fast as lines that
 * a core holds. The writing overlaps the launch, and the caller's vector stays in its cache. */
#include "fft_launch.h"
#include "gpu_plan.h"

#include <string.h>

/* Copying this much takes less time than asking the driver about a pointer. Tuned on a Xeon. */
enum { MAX_ALWAYS_STAGED_BYTES = 4096 };
/* A longer input gains too little from a copy: less of it is in the core's cache. */
enum { MAX_REQUEST_BYTES = 128 << 10 };
/* What a Xeon can write between its launch and an H100's reading. From half to twice as much made
 * no difference. */
enum { LATE_BYTES = 64 << 10 };

typedef struct {
    gpu_plan base;
    fft_arguments arguments;
    size_t point_bytes, bytes;
    void *staged_in, *staged_out;
    void *spectrum; /* of a convolution, in GPU memory */
    bool has_spectrum;
} fft_plan;

typedef struct {
    const xo_lowlatency_fft *fft;
    fft_task task;
} fft_problem;

static xo_status prepare_requests(fft_plan *plan)
{
    void *words;
    XO_TRY(gpu_plan_allocate(&plan->base, IN_GPU_MEMORY, plan->bytes, &words));
    plan->arguments.last_request = words;
    plan->base.late_bytes = LATE_BYTES;
    return cuda_status(cudaMemsetAsync(words, 0, plan->bytes, plan->base.stream));
}

static xo_status prepare(gpu_plan *base, const void *problem)
{
    fft_plan *plan = (fft_plan *)base;
    const xo_lowlatency_fft *fft = ((const fft_problem *)problem)->fft;
    const fft_task task = ((const fft_problem *)problem)->task;
    if (base->options.persistent)
        return xo_fail(XO_UNSUPPORTED, "an FFT or a convolution can only be direct");
    fft_launch prepared;
    XO_TRY(fft_launch_prepare(&prepared, fft, task));
    base->launch = prepared.launch;
    base->limits = prepared.limits;
    plan->arguments = prepared.arguments;
    base->arguments = &plan->arguments;
    base->port = &plan->arguments.port;
    plan->point_bytes = fft_point_bytes(fft);
    base->vector_bytes = plan->bytes = (size_t)(fft->points * fft->batch) * plan->point_bytes;
    const bool sends_requests = base->launch.cluster_blocks > 0 && plan->bytes <= MAX_REQUEST_BYTES;
    XO_TRY(sends_requests
               ? prepare_requests(plan)
               : gpu_plan_allocate(base, IN_MAPPED_MEMORY, plan->bytes, &plan->staged_in));
    XO_TRY(gpu_plan_allocate(base, IN_MAPPED_MEMORY, plan->bytes, &plan->staged_out));
    if (task == FFT_CONVOLUTION)
        XO_TRY(gpu_plan_allocate(base, IN_GPU_MEMORY, (size_t)fft->points * plan->point_bytes,
                                 &plan->spectrum));
    plan->arguments.spectrum = plan->spectrum;
    return gpu_plan_connect(base, sends_requests ? plan->bytes : 0,
                            (size_t)base->launch.blocks * WORD_BYTES);
}

static xo_status update_spectrum(gpu_plan *base, const void *spectrum)
{
    fft_plan *plan = (fft_plan *)base;
    plan->has_spectrum = false;
    XO_TRY(cuda_status(cudaMemcpyAsync(plan->spectrum, spectrum,
                                       plan->point_bytes << plan->arguments.log2_points,
                                       cudaMemcpyDefault, base->stream)));
    XO_TRY(cuda_status(cudaStreamSynchronize(base->stream)));
    plan->has_spectrum = true;
    return xo_ok();
}

/* The address by which a kernel reaches a byte of host memory, or NULL. */
static char *mapped_address(const char *byte)
{
    struct cudaPointerAttributes attributes;
    if (cuda_status(cudaPointerGetAttributes(&attributes, byte)).code != XO_OK)
        return NULL;
    return attributes.type == cudaMemoryTypeHost ? attributes.devicePointer : NULL;
}

/* The same for a whole vector. It is asked on every call, since an address that was pinned last
 * time may have been freed and reused; and at both ends, since a part may have been registered. */
static void *mapped_vector(const fft_plan *plan, const char *vector)
{
    if (plan->bytes <= MAX_ALWAYS_STAGED_BYTES)
        return NULL;
    char *first = (uintptr_t)vector % plan->point_bytes == 0 ? mapped_address(vector) : NULL;
    const size_t last = plan->bytes - 1;
    return first != NULL && mapped_address(vector + last) == first + last ? first : NULL;
}

static const void *readable_input(fft_plan *plan, const void *in)
{
    const void *mapped = mapped_vector(plan, in);
    return mapped != NULL ? mapped : memcpy(plan->staged_in, in, plan->bytes);
}

static xo_status execute(gpu_plan *base, const void *in, void *out)
{
    fft_plan *plan = (fft_plan *)base;
    if (in == NULL || out == NULL)
        return xo_fail(XO_BAD_INPUT, "a vector is NULL");
    if (plan->spectrum != NULL && !plan->has_spectrum)
        return xo_fail(XO_BAD_INPUT, "call xo_lowlatency_update_spectrum before the first call");
    const bool sends_request = plan->arguments.last_request != NULL;
    const void *from = sends_request ? NULL : readable_input(plan, in);
    void *mapped_out = mapped_vector(plan, out);
    void *to = mapped_out != NULL ? mapped_out : plan->staged_out;
    base->arguments_changed |= from != plan->arguments.in || to != plan->arguments.out;
    base->input = plan->arguments.in = from;
    base->output = plan->arguments.out = to;
    if (in == out && mapped_out != NULL)
        channel_post_early(&base->link);
    XO_TRY(channel_call(&base->link, sends_request ? in : NULL, NULL));
    if (mapped_out == NULL)
        memcpy(out, plan->staged_out, plan->bytes);
    return xo_ok();
}

static const gpu_plan_kind transform = {
    .bytes = sizeof(fft_plan), .prepare = prepare, .execute = execute};

xo_status xo_lowlatency_create_fft(xo_lowlatency **plan, const xo_lowlatency_fft *fft,
                                   const xo_lowlatency_options *options)
{
    return gpu_plan_create(plan, &transform, &(fft_problem){fft, FFT_FORWARD}, options);
}

xo_status xo_lowlatency_create_inverse_fft(xo_lowlatency **plan, const xo_lowlatency_fft *fft,
                                           const xo_lowlatency_options *options)
{
    return gpu_plan_create(plan, &transform, &(fft_problem){fft, FFT_INVERSE}, options);
}

xo_status xo_lowlatency_create_convolution(xo_lowlatency **plan, const xo_lowlatency_fft *fft,
                                           const xo_lowlatency_options *options)
{
    static const gpu_plan_kind convolution = {.bytes = sizeof(fft_plan),
                                              .prepare = prepare,
                                              .execute = execute,
                                              .update_spectrum = update_spectrum};
    return gpu_plan_create(plan, &convolution, &(fft_problem){fft, FFT_CONVOLUTION}, options);
}
