#include "fakes/fake.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCKS = sizeof((struct fake *)NULL)->blocks / sizeof(struct fake_block) };

static void push(struct fake_queue *queue, struct fake_work work)
{
    if (queue->count == queue->capacity) {
        queue->capacity = 2 * queue->capacity + 16;
        struct fake_work *items = realloc(queue->items, queue->capacity * sizeof work);
        if (items == NULL)
            abort();
        queue->items = items;
    }
    queue->items[queue->count++] = work;
}

void fake_spend(struct fake *fake, double seconds)
{
    fake->now_s += seconds * fake->slowdown * fake_scripted_slowdown(fake);
}

static void submit(struct fake *fake, struct fake_work work)
{
    double *oldest_end_s = &fake->end_s[fake->pending.count % FAKE_QUEUE_LENGTH];
    if (fake->pending.count >= FAKE_QUEUE_LENGTH)
        fake->now_s = fmax(fake->now_s, *oldest_end_s);
    *oldest_end_s = fake->gpu_free_at_s =
        fmax(fake->gpu_free_at_s, fake->now_s) +
        work.cost_s * fake->slowdown * fake_scripted_slowdown(fake);
    push(&fake->pending, work);
}

xo_status fake_enqueue(struct fake *fake, struct fake_work work)
{
    fake_spend(fake, FAKE_LAUNCH_S);
    if (fake->recording != NULL)
        push(fake->recording, work);
    else
        submit(fake, work);
    return xo_ok();
}

static xo_status wait_for_work(void *shared)
{
    struct fake *fake = shared;
    if (fake->recording != NULL)
        return xo_fail(XO_ERROR, "waited while recording a graph");
    for (size_t i = 0; i < fake->pending.count; i++)
        fake->pending.items[i].run(&fake->pending.items[i]);
    fake->pending.count = 0;
    fake->now_s = fmax(fake->now_s, fake->gpu_free_at_s);
    fake_spend(fake, FAKE_WAIT_S);
    return fake->is_poisoned ? xo_fail(XO_ERROR, "an illegal memory access was encountered")
                             : xo_ok();
}

xo_place fake_place_of(const struct fake *fake, const void *pointer)
{
    for (const struct fake_block *block = fake->blocks;
         block < fake->blocks + BLOCKS && block->bytes > 0; block++)
        if ((uintptr_t)pointer - (uintptr_t)block->start < block->bytes)
            return block->place;
    return XO_IN_HOST;
}

static xo_status allocate(void *shared, xo_place place, uint64_t bytes, void **memory)
{
    struct fake_block *block = ((struct fake *)shared)->blocks;
    uint64_t used = 0;
    for (; block->bytes > 0; block++)
        used += block->place == XO_IN_GPU ? block->bytes : 0;
    if ((place == XO_IN_GPU && used + bytes > FAKE_GPU_BYTES) ||
        posix_memalign(memory, 256, bytes) != 0)
        return xo_fail(XO_OUT_OF_MEMORY, "out of memory");
    *block = (struct fake_block){*memory, bytes, place};
    return xo_ok();
}

static void release(void *shared, xo_place place, void *memory)
{
    struct fake *fake = shared;
    struct fake_block *block = fake->blocks;
    while (block->start != memory)
        block++;
    if (block->place != place)
        abort();
    memmove(block, block + 1, (size_t)(fake->blocks + BLOCKS - block - 1) * sizeof *block);
    free(memory);
}

static void run_copy(const struct fake_work *work)
{
    memcpy(work->to, work->from, work->bytes);
}

static xo_status copy(void *shared, xo_direction direction, void *to, const void *from,
                      uint64_t bytes)
{
    const xo_place to_place = fake_place_of(shared, to), from_place = fake_place_of(shared, from);
    if ((to_place == XO_IN_GPU) != (direction != XO_DOWNLOAD) ||
        (from_place == XO_IN_GPU) != (direction != XO_UPLOAD))
        return xo_fail(XO_ERROR, "a copy's direction does not fit its pointers");
    const bool is_pageable = to_place == XO_IN_HOST || from_place == XO_IN_HOST;
    const double cost_s = FAKE_COPY_S + (double)bytes / (is_pageable ? FAKE_PAGEABLE_BYTES_PER_S
                                                                     : FAKE_PINNED_BYTES_PER_S);
    return fake_enqueue(
        shared, (struct fake_work){run_copy, cost_s, .to = to, .from = from, .bytes = bytes});
}

static void run_set(const struct fake_work *work)
{
    memset(work->to, work->byte, work->bytes);
}

static xo_status set(void *shared, void *to, int byte, uint64_t bytes)
{
    return fake_enqueue(
        shared, (struct fake_work){run_set, FAKE_KERNEL_S, .to = to, .bytes = bytes, .byte = byte});
}

static xo_status begin_graph(void *shared)
{
    ((struct fake *)shared)->recording = calloc(1, sizeof(struct fake_queue));
    return xo_ok();
}

static xo_status end_graph(void *shared, void **graph)
{
    struct fake *fake = shared;
    *graph = fake->recording;
    fake->recording = NULL;
    return xo_ok();
}

static xo_status replay(void *shared, void *graph)
{
    const struct fake_queue *recorded = graph;
    fake_spend(shared, FAKE_LAUNCH_S);
    for (size_t i = 0; i < recorded->count; i++)
        submit(shared, recorded->items[i]);
    return xo_ok();
}

static void release_graph(void *shared, void *graph)
{
    (void)shared;
    free(((struct fake_queue *)graph)->items);
    free(graph);
}

static xo_status mark(void *shared, int which)
{
    struct fake *fake = shared;
    fake->mark_s[which] = fmax(fake->gpu_free_at_s, fake->now_s);
    return xo_ok();
}

static xo_status marked_s(void *shared, double *seconds)
{
    const struct fake *fake = shared;
    *seconds = fake->mark_s[1] - fake->mark_s[0];
    return xo_ok();
}

static void *stream(void *shared)
{
    return shared;
}

static uint64_t cache_bytes(void *shared)
{
    (void)shared;
    return 1 << 20;
}

static double now_s(void *shared)
{
    return ((const struct fake *)shared)->now_s;
}

static void sleep_for(void *shared, double seconds)
{
    ((struct fake *)shared)->now_s += seconds;
}

const xo_device fake_device = {
    .stream = stream,
    .mark = mark,
    .marked_s = marked_s,
    .cache_bytes = cache_bytes,
    .allocate = allocate,
    .release = release,
    .copy = copy,
    .set = set,
    .wait = wait_for_work,
    .begin_graph = begin_graph,
    .end_graph = end_graph,
    .replay = replay,
    .release_graph = release_graph,
    .now_s = now_s,
    .sleep = sleep_for,
    .read_sensors = fake_read_sensors,
};
