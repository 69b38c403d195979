#include "gpu_plan.h"

#include "cache_lines.h"
#include "clock.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum { PAGE_BYTES = 4096, TRIED_PAGES = 4, TRIAL_BATCHES = 10, CALLS_PER_BATCH = 16 };
/* For more, a Xeon takes longer than an H100 gains. */
enum { MAX_DEMOTED_BYTES = 64 << 10 };

/* Ten periods of a 1 kHz loop, and short enough for a cudaFree elsewhere to wait out. */
static const double default_idle_s = 0.01;
/* A launch takes about a tenth of this, so a shorter stay would save nothing. */
static const double min_idle_s = 1e-4;
static const double default_deadline_s = 5;
/* Ten times what trying the pages takes for a small problem, the only kind that gains by it. */
static const double max_trial_s = 0.02;

/* From one direct call to the next only the tag changes, by one, and the kernel counts that. */
static xo_status launch(void *context, const kernel_port *port)
{
    gpu_plan *plan = context;
    kernel_port counted = *port;
    counted.launch_counts = plan->port->launch_counts;
    counted.tag -= plan->launch_count;
    if (plan->arguments_changed || counted.tag != plan->port->tag ||
        counted.idle_ns != plan->port->idle_ns || counted.stays != plan->port->stays ||
        counted.is_late != plan->port->is_late || counted.request != plan->port->request) {
        *plan->port = counted;
        plan->arguments_changed = true;
        XO_TRY(kernel_graph_update(&plan->graph, plan->arguments));
        plan->arguments_changed = false;
    }
    XO_TRY(cuda_status(cudaGraphLaunch(plan->graph.executable, plan->stream)));
    plan->launch_count++;
    return xo_ok();
}

/* A GPU is slow to read or write the lines that a core holds. */
static void after_launch(void *context)
{
    const gpu_plan *plan = context;
    const size_t bytes =
        plan->vector_bytes < MAX_DEMOTED_BYTES ? plan->vector_bytes : MAX_DEMOTED_BYTES;
    if (plan->input != NULL)
        demote_lines(plan->input, bytes);
    if (plan->output != NULL && plan->output != plan->input)
        demote_lines(plan->output, bytes);
}

static xo_status is_busy(void *context, bool *busy)
{
    const gpu_plan *plan = context;
    const cudaError_t error = cudaStreamQuery(plan->stream);
    *busy = error == cudaErrorNotReady;
    return cuda_status(*busy ? cudaSuccess : error);
}

static double now_s(void *context)
{
    (void)context;
    return monotonic_now_s();
}

static xo_status complete_options(xo_lowlatency_options *options)
{
    if (options->idle_s == 0)
        options->idle_s = default_idle_s;
    if (options->deadline_s == 0)
        options->deadline_s = default_deadline_s;
    if (!(options->idle_s >= min_idle_s && options->idle_s <= CHANNEL_MAX_IDLE_S))
        return xo_fail(XO_BAD_INPUT, "idle_s must be from %g to %g", min_idle_s,
                       CHANNEL_MAX_IDLE_S);
    if (!(options->deadline_s > 0))
        return xo_fail(XO_BAD_INPUT, "deadline_s must be positive");
    return xo_ok();
}

/* The quickest of a few batches of calls, with zeros for a request. Infinite if time is up. */
static xo_status time_batches(channel *link, double end_s, double *batch_s)
{
    *batch_s = INFINITY;
    for (int batch = 0; batch < TRIAL_BATCHES; batch++) {
        const double start_s = monotonic_now_s();
        double last_s = start_s;
        for (int call = 0; call < CALLS_PER_BATCH; call++) {
            if (last_s > end_s)
                return channel_park(link);
            XO_TRY(channel_call(link, NULL, NULL));
            last_s = monotonic_now_s();
        }
        *batch_s = last_s - start_s < *batch_s ? last_s - start_s : *batch_s;
    }
    return channel_park(link);
}

/* A round trip to an H100 takes 0.2 microseconds longer in half of all pages of host memory, and
 * which half stays the same from launch to launch. */
static xo_status choose_page(channel *link)
{
    char *const first = (char *)link->request + -(uintptr_t)link->request % PAGE_BYTES;
    char *best = first;
    double best_s = INFINITY;
    const double end_s = monotonic_now_s() + max_trial_s;
    for (size_t page = 0; page < TRIED_PAGES; page++) {
        double batch_s;
        channel_move(link, first + page * PAGE_BYTES);
        XO_TRY(time_batches(link, end_s, &batch_s));
        if (batch_s < best_s) {
            best = first + page * PAGE_BYTES;
            best_s = batch_s;
        }
    }
    channel_move(link, best);
    return xo_ok();
}

static xo_status prepare(gpu_plan *plan, const void *problem)
{
    XO_TRY(complete_options(&plan->options));
    /* Non-blocking, or all work on the default stream would wait for a persistent kernel. */
    XO_TRY(cuda_status(cudaStreamCreateWithFlags(&plan->stream, cudaStreamNonBlocking)));
    XO_TRY(plan->kind->prepare(plan, problem));
    return plan->options.persistent ? choose_page(&plan->link) : xo_ok();
}

xo_status gpu_plan_allocate(gpu_plan *plan, buffer_place place, size_t bytes, void **memory)
{
    assert(plan->buffer_count < PLAN_MAX_BUFFERS);
    /* With unified addressing, a kernel reaches mapped memory by the host's own pointer. */
    XO_TRY(cuda_status(place == IN_GPU_MEMORY ? cudaMalloc(memory, bytes)
                                              : cudaHostAlloc(memory, bytes, cudaHostAllocMapped)));
    plan->buffers[plan->buffer_count].memory = *memory;
    plan->buffers[plan->buffer_count++].place = place;
    return xo_ok();
}

xo_status gpu_plan_connect(gpu_plan *plan, size_t request_bytes, size_t reply_bytes)
{
    const size_t count_bytes = plan->launch.blocks * sizeof(uint32_t);
    void *counts;
    XO_TRY(gpu_plan_allocate(plan, IN_GPU_MEMORY, count_bytes, &counts));
    XO_TRY(cuda_status(cudaMemsetAsync(counts, 0, count_bytes, plan->stream)));
    plan->port->launch_counts = counts;
    XO_TRY(kernel_graph_record(&plan->graph, &plan->launch, plan->arguments, plan->stream));

    const channel_settings settings = {
        .request_bytes = request_bytes,
        .reply_bytes = reply_bytes,
        .late_bytes = plan->late_bytes,
        .persistent = plan->options.persistent,
        .idle_s = plan->options.idle_s,
        .deadline_s = plan->options.deadline_s,
        .peer = {.launch = launch,
                 .is_busy = is_busy,
                 .now_s = now_s,
                 .after_launch = after_launch,
                 .context = plan},
    };
    void *memory;
    const size_t spare_bytes = settings.persistent ? TRIED_PAGES * PAGE_BYTES : 0;
    XO_TRY(
        gpu_plan_allocate(plan, IN_MAPPED_MEMORY, channel_bytes(&settings) + spare_bytes, &memory));
    channel_open(&plan->link, &settings, memory);
    return xo_ok();
}

static xo_status update_matrix(xo_lowlatency *base, const void *matrix)
{
    gpu_plan *plan = (gpu_plan *)base;
    if (plan->kind->update_matrix == NULL)
        return xo_fail(XO_BAD_INPUT, "only a gemv plan has a matrix");
    XO_TRY(channel_park(&plan->link));
    return plan->kind->update_matrix(plan, matrix);
}

static xo_status update_spectrum(xo_lowlatency *base, const void *spectrum)
{
    gpu_plan *plan = (gpu_plan *)base;
    if (plan->kind->update_spectrum == NULL)
        return xo_fail(XO_BAD_INPUT, HAS_NO_SPECTRUM);
    XO_TRY(channel_park(&plan->link));
    return plan->kind->update_spectrum(plan, spectrum);
}

static xo_status execute(xo_lowlatency *base, const void *in, void *out)
{
    gpu_plan *plan = (gpu_plan *)base;
    return plan->kind->execute(plan, in, out);
}

static xo_status park(xo_lowlatency *base)
{
    return channel_park(&((gpu_plan *)base)->link);
}

static void destroy(xo_lowlatency *base)
{
    gpu_plan *plan = (gpu_plan *)base;
    /* A kernel that is still queued behind other work will use the buffers, and freeing them would
     * wait for it without a deadline. They are then left to the end of the process. */
    const bool is_open = plan->link.request != NULL;
    const bool is_in_use = is_open && channel_park(&plan->link).code == XO_TIMEOUT;
    for (int i = 0; i < plan->buffer_count && !is_in_use; i++) {
        void *memory = plan->buffers[i].memory;
        (void)(plan->buffers[i].place == IN_GPU_MEMORY ? cudaFree(memory) : cudaFreeHost(memory));
    }
    kernel_graph_destroy(&plan->graph);
    if (plan->stream != NULL)
        (void)cudaStreamDestroy(plan->stream);
    free(plan);
}

static xo_lowlatency_info info_of(const gpu_plan *plan)
{
    const int all = plan->limits.multiprocessors;
    const bool persistent = plan->options.persistent;
    return (xo_lowlatency_info){
        .way = persistent ? XO_LOWLATENCY_PERSISTENT : XO_LOWLATENCY_DIRECT,
        .name = persistent ? "persistent" : "direct",
        .threads = 1,
        .price = {.multiprocessors = (int)clamp(plan->launch.blocks, 1, all),
                  .gpu_multiprocessors = all,
                  .idle_s = persistent ? plan->options.idle_s : 0}};
}

xo_status gpu_plan_create(xo_lowlatency **created, const gpu_plan_kind *kind, const void *problem,
                          const xo_lowlatency_options *options)
{
    static const plan_methods methods = {.execute = execute,
                                         .update_matrix = update_matrix,
                                         .update_spectrum = update_spectrum,
                                         .park = park,
                                         .destroy = destroy};
    *created = NULL;
    gpu_plan *plan = calloc(1, kind->bytes);
    if (plan == NULL)
        return xo_fail(XO_OUT_OF_MEMORY, "no host memory for a plan");
    plan->base.methods = &methods;
    plan->kind = kind;
    plan->arguments_changed = true;
    if (options != NULL)
        plan->options = *options;
    const xo_status status = prepare(plan, problem);
    if (status.code == XO_OK) {
        plan->base.info = info_of(plan);
        *created = &plan->base;
    } else {
        destroy(&plan->base);
    }
    return status;
}
