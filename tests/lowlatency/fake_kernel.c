#include "fake_kernel.h"

#include <sched.h>
#include <string.h>

enum { MAX_WORDS = FAKE_MAX_VALUES / 2 + PACK_WORDS };

/* Like a real kernel it waits for every word, the padding included. `words` holds the last request,
 * or zeros. False if it is to leave. */
static bool receive(const fake_gpu *gpu, uint64_t words[MAX_WORDS])
{
    const _Atomic uint64_t *request = (const _Atomic uint64_t *)gpu->port.request;
    for (size_t i = 0; 2 * i < gpu->values || i % PACK_WORDS != 0; i++) {
        const uint64_t last = words[i];
        while ((words[i] = atomic_load_explicit(&request[i], memory_order_relaxed)) == last &&
               last != DISMISSAL)
            sched_yield();
        if (words[i] == DISMISSAL)
            return false;
    }
    return true;
}

/* From both ends inwards, so that no word's arrival says anything of its neighbours'. */
static void reply(const fake_gpu *gpu, uint32_t tag, const uint64_t request[], size_t count)
{
    _Atomic uint64_t *words = (_Atomic uint64_t *)gpu->port.reply;
    for (size_t sent = 0; sent < count; sent++) {
        const size_t i = sent % 2 == 0 ? sent / 2 : count - 1 - sent / 2;
        atomic_store_explicit(&words[i], fake_answer(request[i] ^ mask_of(tag)) ^ mask_of(tag),
                              memory_order_relaxed);
    }
}

static void *run_kernel(void *context)
{
    fake_gpu *gpu = context;
    const fake_script *script = &gpu->running_script;
    const uint64_t wrong_request[MAX_WORDS] = {0};
    uint64_t request[MAX_WORDS] = {0};
    if (gpu->port.is_late)
        memcpy(request, gpu->last_request, sizeof gpu->last_request);
    while (atomic_load(&gpu->is_stalled))
        sched_yield();
    uint32_t tag = gpu->port.tag;
    const bool is_patient =
        gpu->port.idle_ns >= script->min_idle_ns && !(gpu->port.is_late && gpu->launches_block);
    for (int served = 1; is_patient && receive(gpu, request); served++) {
        memcpy(gpu->last_request, request, sizeof gpu->last_request);
        reply(gpu, tag++, request, (gpu->values + 1) / 2);
        if (!gpu->port.stays || served == script->requests)
            break;
    }
    if (script->drops_next && receive(gpu, request))
        reply(gpu, tag, wrong_request, script->last_words);
    if (gpu->port.stays)
        atomic_store_explicit((_Atomic uint64_t *)gpu->port.has_left, 1, memory_order_relaxed);
    atomic_store(&gpu->is_running, false);
    return NULL;
}

void fake_join(fake_gpu *gpu)
{
    if (gpu->has_thread)
        pthread_join(gpu->thread, NULL);
    gpu->has_thread = false;
}

static xo_status launch(void *context, const kernel_port *port)
{
    fake_gpu *gpu = context;
    if (gpu->launches_fail)
        return xo_fail(XO_ERROR, "the launch failed");
    fake_join(gpu);
    gpu->launches++;
    gpu->late_launches += port->is_late;
    gpu->port = *port;
    gpu->running_script = gpu->script;
    atomic_store(&gpu->is_running, true);
    if (pthread_create(&gpu->thread, NULL, run_kernel, gpu) != 0)
        return xo_fail(XO_ERROR, "no thread");
    gpu->has_thread = true;
    if (gpu->launches_block)
        fake_join(gpu);
    return xo_ok();
}

static xo_status is_busy(void *context, bool *busy)
{
    fake_gpu *gpu = context;
    *busy = atomic_load(&gpu->is_running);
    return gpu->has_crashed ? xo_fail(XO_ERROR, "the kernel crashed") : xo_ok();
}

static double now_s(void *context)
{
    fake_gpu *gpu = context;
    sched_yield(); /* both sides spin, perhaps on one core */
    gpu->now_s += gpu->clock_step_s;
    if (gpu->stalled_readings > 0 && --gpu->stalled_readings == 0) {
        gpu->clock_step_s = 0;
        atomic_store(&gpu->is_stalled, false);
    }
    return gpu->now_s;
}

channel_peer fake_peer(fake_gpu *gpu)
{
    return (channel_peer){.launch = launch, .is_busy = is_busy, .now_s = now_s, .context = gpu};
}
