#include "common/packed_sort.h"

#include "common/float_order.h"

#include <omp.h>
#include <stdlib.h>

enum { CACHE_LINE_BYTES = 64 };

/* With one value array, an item's payload is the value. With two, it is the index of these. */
struct both_values {
    uint32_t value;
    xo_sort_value2 value2;
};

static size_t packed_bytes(const xo_sort_layout *layout)
{
    return 2 * layout->item_bytes[XO_SORT_KEYS] * (size_t)layout->length;
}

xo_status packed_sort_supports(const xo_request *request, xo_place wanted[XO_MAX_OPERANDS])
{
    (void)wanted;
    if (request->threads >= 2 * request->problem.batch)
        return xo_fail(XO_UNSUPPORTED, "%s", "");
    if (xo_has_variant(&request->problem, "triples") && request->problem.dim[0] > UINT32_MAX)
        return xo_fail(XO_UNSUPPORTED, "its indices take fewer than 2^32 keys");
    return xo_ok();
}

xo_status packed_sort_prepare(struct packed_sort *plan, const xo_request *request,
                              item_sorter *sort_items)
{
    plan->layout = xo_sort_layout_of(&request->problem);
    plan->threads = request->threads;
    plan->sort_items = sort_items;
    if (plan->layout.value_arrays == 0)
        return xo_ok();
    size_t bytes = packed_bytes(&plan->layout);
    if (plan->layout.value_arrays == 2)
        bytes += sizeof(struct both_values) * (size_t)plan->layout.length;
    plan->scratch_bytes = (bytes / CACHE_LINE_BYTES + 1) * CACHE_LINE_BYTES;
    plan->scratch = aligned_alloc(CACHE_LINE_BYTES, plan->scratch_bytes * (size_t)plan->threads);
    return plan->scratch != NULL
               ? xo_ok()
               : xo_fail(XO_OUT_OF_MEMORY, "no memory to pack the keys with their values");
}

static void pack(xo_sort_layout layout, const xo_call *segment, void *items,
                 struct both_values *aside)
{
    const void *keys = segment->operand[XO_SORT_KEYS];
    const uint32_t *values = segment->operand[XO_SORT_VALUES];
    const xo_sort_value2 *values2 = segment->operand[XO_SORT_VALUES2];
    for (int64_t i = 0; i < layout.length; i++) {
        const uint32_t payload = layout.value_arrays == 2 ? (uint32_t)i : values[i];
        if (layout.value_arrays == 2)
            aside[i] = (struct both_values){values[i], values2[i]};
        if (layout.type == XO_U64) {
            ((struct wide_item *)items)[i] =
                (struct wide_item){payload, ((const uint64_t *)keys)[i]};
            continue;
        }
        uint32_t key;
        memcpy(&key, (const uint32_t *)keys + i, sizeof key);
        key = layout.type == XO_F32 ? ordered_from_float(key) : key;
        ((uint64_t *)items)[i] = (uint64_t)key << 32 | payload;
    }
}

static void unpack(xo_sort_layout layout, const xo_call *segment, const void *items,
                   const struct both_values *aside)
{
    void *keys = segment->operand[XO_SORT_KEYS];
    uint32_t *values = segment->operand[XO_SORT_VALUES];
    xo_sort_value2 *values2 = segment->operand[XO_SORT_VALUES2];
    for (int64_t i = 0; i < layout.length; i++) {
        uint32_t payload;
        if (layout.type == XO_U64) {
            const struct wide_item item = ((const struct wide_item *)items)[i];
            ((uint64_t *)keys)[i] = item.key;
            payload = (uint32_t)item.payload;
        } else {
            const uint64_t item = ((const uint64_t *)items)[i];
            uint32_t key = (uint32_t)(item >> 32);
            key = layout.type == XO_F32 ? float_from_ordered(key) : key;
            memcpy((uint32_t *)keys + i, &key, sizeof key);
            payload = (uint32_t)item;
        }
        values[i] = layout.value_arrays == 2 ? aside[payload].value : payload;
        if (layout.value_arrays == 2)
            values2[i] = aside[payload].value2;
    }
}

static void sort_segment(const struct packed_sort *plan, const xo_call *call, int64_t index,
                         int thread)
{
    const xo_sort_layout *layout = &plan->layout;
    const xo_call segment = xo_sort_segment(layout, call, index);
    const size_t count = (size_t)layout->length;
    if (layout->value_arrays == 0) {
        const enum item_kind kind = layout->type == XO_U32   ? ITEM_U32
                                    : layout->type == XO_U64 ? ITEM_U64
                                                             : ITEM_F32;
        plan->sort_items(plan->library, thread, kind, segment.operand[XO_SORT_KEYS], count);
        return;
    }
    char *items = plan->scratch + (size_t)thread * plan->scratch_bytes;
    void *aside = items + packed_bytes(layout);
    pack(*layout, &segment, items, aside);
    plan->sort_items(plan->library, thread, layout->type == XO_U64 ? ITEM_U128 : ITEM_U64, items,
                     count);
    unpack(*layout, &segment, items, aside);
}

xo_status packed_sort_run(void *state, const xo_call *call)
{
    const struct packed_sort *plan = state;
    if (plan->threads == 1) {
        for (int64_t i = 0; i < plan->layout.segments; i++)
            sort_segment(plan, call, i, 0);
        return xo_ok();
    }
#pragma omp parallel for num_threads(plan->threads) schedule(static)
    for (int64_t i = 0; i < plan->layout.segments; i++)
        sort_segment(plan, call, i, omp_get_thread_num());
    return xo_ok();
}

void packed_sort_release(void *state)
{
    free(((struct packed_sort *)state)->scratch);
}
