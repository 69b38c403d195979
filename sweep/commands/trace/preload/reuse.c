/* A call samples a few elements. That would miss a change to one row, so now and then an input
 * that seems unchanged is hashed whole, in two calls running. */
#include "reuse.h"

enum {
    MAX_FINGERPRINTS = 1 << 15,
    /* For each input: at first, and once it has been compared a few times. */
    CALL_TIME_PER_EARLY_HASH_TIME = 192,
    CALL_TIME_PER_LATE_HASH_TIME = 1024,
    EARLY_COMPARISONS = 8,
    HASHED_BYTES_PER_US = 8000
};

/* By counter, input and address, so that a call may take turns with several matrices. */
static _Atomic uint64_t fingerprints[MAX_FINGERPRINTS];

static inline uint64_t element_bits(const struct input *input, int64_t line, int64_t index)
{
    const char *at = input->start + (size_t)(line * input->stride + index) * input->element_bytes;
    uint32_t narrow;
    uint64_t wide;
    if (input->element_bytes == sizeof narrow) {
        memcpy(&narrow, at, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, at, sizeof wide);
    return wide;
}

/* Three on the diagonal, and one on each side of it. */
static uint64_t sample(const struct input *input)
{
    const int64_t lines = input->lines, length = input->length;
    return element_bits(input, 0, 0) + 3 * element_bits(input, lines / 2, length / 2) +
           5 * element_bits(input, lines - 1, length - 1) +
           7 * element_bits(input, lines / 4, length * 3 / 4) +
           11 * element_bits(input, lines * 3 / 4, length / 4);
}

static uint64_t hash_whole(const struct input *input)
{
    enum { CHAINS = 4 }; /* independent, to keep the multiplier busy */
    const size_t bytes = (size_t)input->length * input->element_bytes;
    uint64_t hash[CHAINS] = {0}, words[CHAINS];
    for (int64_t line = 0; line < input->lines; line++) {
        const char *start = input->start + (size_t)(line * input->stride) * input->element_bytes;
        size_t done = 0;
        for (; done + sizeof words <= bytes; done += sizeof words) {
            memcpy(words, start + done, sizeof words);
#pragma GCC unroll 4
            for (int i = 0; i < CHAINS; i++)
                hash[i] = hash_word(hash[i], words[i]);
        }
        for (uint32_t part; done < bytes; done += sizeof part) {
            memcpy(&part, start + done, sizeof part);
            hash[0] = hash_word(hash[0], part);
        }
    }
    return hash_word(hash_word(hash_word(hash_word(0, hash[0]), hash[1]), hash[2]), hash[3]);
}

static __attribute__((noinline)) void compare_whole(struct input_reuse *reuse,
                                                    const struct input *input)
{
    const uint64_t start_tick = ticks_now(), hash = hash_whole(input);
    const bool is_second = reuse->address == (uintptr_t)input->start;
    reuse->comparisons += is_second;
    reuse->differences += is_second && hash != reuse->hash;
    reuse->address = is_second ? 0 : (uintptr_t)input->start;
    reuse->hash = hash;
    reuse->spent_ticks += ticks_now() - start_tick;
}

/* Returns whether the input differs from the last one that was seen at its address. */
static bool update_fingerprint(struct input_reuse *reuse, const struct input *input)
{
    const uint64_t address = (uintptr_t)input->start;
    const uint64_t place = hash_word((uintptr_t)reuse << 16, address);
    const uint64_t fingerprint =
        place + sample(input) + (uint64_t)(input->length << 32 ^ input->lines);
    _Atomic uint64_t *last = &fingerprints[place % MAX_FINGERPRINTS];
    if (atomic_load_explicit(last, memory_order_relaxed) == fingerprint)
        return false;
    atomic_store_explicit(last, fingerprint, memory_order_relaxed);
    reuse->address = reuse->address == address ? 0 : reuse->address;
    return true;
}

static void note_input(const struct counter *counter, struct input_reuse *reuse,
                       const struct input *input)
{
    const uint64_t address = (uintptr_t)input->start;
    if (update_fingerprint(reuse, input))
        return;
    add_to(&reuse->unchanged, 1, owns_counters());
    const uint64_t bytes = (uint64_t)(input->length * input->lines) * input->element_bytes;
    const uint64_t cost = (bytes / HASHED_BYTES_PER_US + 1) * shared_tables->ticks_per_us;
    /* A comparison that is half done is given up only once its address is long overdue. */
    const uint64_t needed = reuse->spent_ticks + (reuse->address == 0 ? 2 : 16) * cost;
    const uint64_t allowed = reuse->comparisons < EARLY_COMPARISONS
                                 ? counter->ticks / CALL_TIME_PER_EARLY_HASH_TIME
                                 : counter->ticks / CALL_TIME_PER_LATE_HASH_TIME;
    if (reuse->address == address || allowed >= needed)
        compare_whole(reuse, input);
}

void note_reuse(struct counter *counter, const struct input inputs[MAX_INPUTS])
{
    add_to(&counter->sampled, 1, owns_counters());
    for (int i = 0; i < MAX_INPUTS; i++)
        if (inputs[i].start != NULL)
            note_input(counter, &counter->inputs[i], &inputs[i]);
}

void remember_inputs(struct counter *counter, const struct input inputs[MAX_INPUTS])
{
    for (int i = 0; i < MAX_INPUTS; i++)
        if (inputs[i].start != NULL)
            update_fingerprint(&counter->inputs[i], &inputs[i]);
}
