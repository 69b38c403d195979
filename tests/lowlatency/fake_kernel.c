#include "fake_kernel.h"

#include <sched.h>

/* Like a real kernel it waits for every word, the padding included. False if it is to leave. */
static bool receive(const fake_gpu *gpu, uint32_t tag, uint32_t values[])
{
    const _Atomic uint64_t *request = (const _Atomic uint64_t *)gpu->port.request;
    for (size_t i = 0; i < gpu->values || i % PACK_WORDS != 0; i++) {
        uint64_t word;
        while (is_older(word = atomic_load_explicit(&request[i], memory_order_relaxed), tag))
            sched_yield();
        if (tag_of(word) != tag)
            return false;
        values[i] = (uint32_t)word;
    }
    return true;
}

/* From both ends inwards, so that no word's arrival says anything of its neighbours'. */
static void reply(const fake_gpu *gpu, uint32_t tag, const uint32_t values[], size_t count)
{
    _Atomic uint64_t *words = (_Atomic uint64_t *)gpu->port.reply;
    for (size_t sent = 0; sent < count; sent++) {
        const size_t i = sent % 2 == 0 ? sent / 2 : count - 1 - sent / 2;
        atomic_store_explicit(&words[i], word_of(fake_answer(values[i]), tag),
                              memory_order_relaxed);
    }
}

static void *run_kernel(void *context)
{
    fake_gpu *gpu = context;
    const fake_script *script = &gpu->running_script;
    const uint32_t wrong_values[FAKE_MAX_VALUES] = {0};
    uint32_t values[FAKE_MAX_VALUES] = {0};
    while (atomic_load(&gpu->is_stalled))
        sched_yield();
    uint32_t tag = gpu->port.tag;
    const bool is_patient = gpu->port.idle_ns >= script->least_idle_ns;
    for (int served = 1; is_patient && receive(gpu, tag, values); served++) {
        reply(gpu, tag++, values, gpu->values);
        if (!gpu->port.stays || served == script->requests)
            break;
    }
    if (script->drops_next && receive(gpu, tag, values))
        reply(gpu, tag, wrong_values, script->last_values);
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
