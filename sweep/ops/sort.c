/* Sorting keys in place, alone or with values.
 *
 * A segment is right if its keys are in order and its digest is that of its input. The digest sums
 * a hash of each key with its values, so order does not affect it. The hash is one-to-one in each
 * of them, so one wrong element always does; several escape with a chance of 2^-64. */
#include "base/random.h"

#include <crossover/operations.h>

enum { FEW_DISTINCT_KEYS = 16 };

static xo_status describe(const xo_problem *problem, xo_work *work)
{
    const xo_sort_layout layout = xo_sort_layout_of(problem);
    const uint64_t count = (uint64_t)(layout.length * layout.segments);
    for (int i = 0; i <= layout.value_arrays; i++) {
        work->operand[i].bytes = count * layout.item_bytes[i];
        work->operand[i].use = XO_READ | XO_WRITTEN | XO_DESTROYED;
        work->bytes_moved += 2 * (double)work->operand[i].bytes;
    }
    work->elements = (double)count;
    work->reference_bytes = (uint64_t)layout.segments * sizeof(uint64_t);
    return xo_ok();
}

/* A higher rank never gives a lower key. Floats lie between -1 and 1, and are never a zero, whose
 * two signs the libraries order differently. */
static void set_key(xo_type type, void *keys, int64_t at, uint64_t rank)
{
    if (type == XO_U64)
        ((uint64_t *)keys)[at] = rank;
    else if (type == XO_U32)
        ((uint32_t *)keys)[at] = (uint32_t)(rank >> 32);
    else
        ((float *)keys)[at] = (float)((int64_t)(rank >> 32 | 1) - 0x80000000) * 0x1p-31F;
}

static void fill_keys(const xo_problem *problem, uint64_t seed, void *keys)
{
    const bool is_reversed = xo_has_variant(problem, "reversed");
    const bool is_ordered = is_reversed || xo_has_variant(problem, "sorted");
    const bool has_few = xo_has_variant(problem, "few");
    const int64_t length = problem->dim[0];
    const uint64_t step = UINT64_MAX / (uint64_t)length;
    uint64_t state = seed;
    for (int64_t first = 0; first < length * problem->batch; first += length) {
        for (int64_t i = 0; i < length; i++) {
            uint64_t rank = random_next(&state);
            if (is_ordered)
                rank = (uint64_t)(is_reversed ? length - 1 - i : i) * step + rank % step;
            if (has_few)
                rank = random_branch(seed, rank % FEW_DISTINCT_KEYS);
            set_key(problem->type, keys, first + i, rank);
        }
    }
}

static void fill(const xo_problem *problem, uint64_t seed, const xo_call *inputs)
{
    const xo_sort_layout layout = xo_sort_layout_of(problem);
    uint32_t *values = inputs->operand[XO_SORT_VALUES];
    xo_sort_value2 *values2 = inputs->operand[XO_SORT_VALUES2];
    fill_keys(problem, random_branch(seed, XO_SORT_KEYS), inputs->operand[XO_SORT_KEYS]);
    for (int64_t i = 0; layout.value_arrays > 0 && i < layout.length * layout.segments; i++) {
        const uint64_t bits = random_next(&seed);
        values[i] = (uint32_t)(bits >> 16);
        if (layout.value_arrays > 1)
            values2[i] = (xo_sort_value2){(uint32_t)bits, (uint32_t)(bits >> 32)};
    }
}

static uint64_t mix_in(uint64_t hash, const void *items, int64_t at, size_t item_bytes)
{
    uint32_t narrow = 0;
    uint64_t wide = 0;
    if (item_bytes == sizeof narrow)
        memcpy(&narrow, (const uint32_t *)items + at, sizeof narrow);
    else
        memcpy(&wide, (const char *)items + at * (int64_t)sizeof wide, sizeof wide);
    hash ^= narrow | wide;
    return random_next(&hash);
}

static uint64_t digest_of(const xo_sort_layout *layout, const xo_call *segment)
{
    uint64_t digest = 0;
    for (int64_t at = 0; at < layout->length; at++) {
        uint64_t hash = 0;
        for (int i = 0; i <= layout->value_arrays; i++)
            hash = mix_in(hash, segment->operand[i], at, layout->item_bytes[i]);
        digest += hash;
    }
    return digest;
}

static bool is_in_order(const xo_sort_layout *layout, const void *keys)
{
    const uint32_t *narrow = keys;
    const uint64_t *wide = keys;
    const float *real = keys;
    for (int64_t i = 1; i < layout->length; i++)
        if (!(layout->type == XO_U32   ? narrow[i - 1] <= narrow[i]
              : layout->type == XO_U64 ? wide[i - 1] <= wide[i]
                                       : real[i - 1] <= real[i]))
            return false;
    return true;
}

static xo_status reference(const xo_problem *problem, const xo_call *inputs, void *digests)
{
    const xo_sort_layout layout = xo_sort_layout_of(problem);
    for (int64_t i = 0; i < layout.segments; i++) {
        const xo_call segment = xo_sort_segment(&layout, inputs, i);
        ((uint64_t *)digests)[i] = digest_of(&layout, &segment);
    }
    return xo_ok();
}

/* The number of segments that are wrong. */
static double residual(const xo_problem *problem, const xo_call *inputs, const void *digests,
                       const xo_call *outputs)
{
    (void)inputs;
    const xo_sort_layout layout = xo_sort_layout_of(problem);
    double wrong = 0;
    for (int64_t i = 0; i < layout.segments; i++) {
        const xo_call segment = xo_sort_segment(&layout, outputs, i);
        wrong += !is_in_order(&layout, segment.operand[XO_SORT_KEYS]) ||
                 digest_of(&layout, &segment) != ((const uint64_t *)digests)[i];
    }
    return wrong;
}

const xo_operation sort_operation = {
    .name = "sort",
    .summary = "sort keys in place, with up to two value arrays; the shape is their length",
    .operands = {"keys", "values", "values2"},
    .variants = {"keys|pairs|triples", "random|sorted|reversed|few"},
    .types = 1 << XO_F32 | 1 << XO_U32 | 1 << XO_U64,
    .min_rank = 1,
    .max_rank = 1,
    .describe = describe,
    .fill = fill,
    .reference = reference,
    .residual = residual,
};
