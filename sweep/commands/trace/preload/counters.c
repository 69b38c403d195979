#include "counters.h"

#include "reuse.h"

enum { MAX_PROBES = 64 };

/* As the table fills, new shapes share a counter with ever more of their neighbours. */
static const struct {
    int leading_bits; /* of each dimension, that must agree */
    uint32_t max_counters;
} STAGES[] = {{64, MAX_COUNTERS / 4}, {3, MAX_COUNTERS / 2}, {1, MAX_COUNTERS / 4 * 3}};

static inline uint64_t leading_part(int64_t length, int leading_bits)
{
    const int dropped = 64 - __builtin_clzll((uint64_t)length | 1) - leading_bits;
    return (uint64_t)(leading_bits < 64 && dropped > 0 ? length >> dropped << dropped : length);
}

/* A sum of products with random odd numbers, which unlike a chain of them run side by side. */
static inline uint64_t key_of(const struct traced_problem *problem, uint32_t site, int leading_bits)
{
    /* Field by field: one wide load would have to wait until their stores reach the cache. */
    const uint64_t kind = problem->variant + ((uint64_t)problem->op << 20) +
                          ((uint64_t)problem->type << 28) + ((uint64_t)problem->rank << 36) +
                          ((uint64_t)problem->approximations << 44);
    const uint32_t owner =
        owns_counters() ? thread_number : SEPARATE_THREADS + thread_number % SEPARATE_THREADS;
    const uint64_t sum = hash_word(0, kind) +
                         (site << 16 | (uint32_t)leading_bits << 8 | owner) * 0xbf58476d1ce4e5b9U +
                         leading_part(problem->dim[0], leading_bits) * 0x94d049bb133111ebU +
                         leading_part(problem->dim[1], leading_bits) * 0xff51afd7ed558ccdU +
                         leading_part(problem->dim[2], leading_bits) * 0xc4ceb9fe1a85ec53U +
                         (uint64_t)problem->batch * 0xd6e8feb86659fd93U;
    return (sum ^ sum >> 32) | 1;
}

static struct counter *find_counter(const struct call *call, const struct site *site,
                                    const struct traced_problem *problem, size_t stage)
{
    const uint64_t key = key_of(problem, site->shared, STAGES[stage].leading_bits);
    /* An FFT's time says nothing of its neighbour's, so its shape is exact or absent. */
    const uint32_t limit =
        STAGES[problem->op == OP_FFT || problem->op == OP_NONE ? 2 : stage].max_counters;
    for (uint64_t probe = 0; probe < MAX_PROBES; probe++) {
        struct counter *counter = &shared_tables->counters[((key >> 1) + probe) % MAX_COUNTERS];
        uint64_t found = counter->key;
        if (found == 0 && shared_tables->counter_count >= limit)
            return NULL;
        if (found == 0 && atomic_compare_exchange_strong(&counter->key, &found, key)) {
            shared_tables->counter_count++;
            counter->problem = *problem;
            counter->problem.approximations |= stage > 0 ? APPROXIMATE_SHAPE : 0;
            counter->site = site->shared;
            counter->threads =
                call->routine->traits & IS_FFTW ? call->fft_threads : site_threads(site);
            return counter;
        }
        if (found == key)
            return counter;
    }
    return NULL;
}

static __attribute__((noinline)) struct counter *
search_counters(const struct call *call, const struct site *site,
                const struct traced_problem *problem)
{
    struct counter *counter = find_counter(call, site, problem, 0);
    if (counter != NULL || problem->op == OP_FFT || problem->op == OP_NONE)
        return counter;
    for (size_t stage = 1; counter == NULL && stage < sizeof STAGES / sizeof *STAGES; stage++)
        counter = find_counter(call, site, problem, stage);
    for (int i = 0; counter != NULL && i < problem->rank; i++)
        counter->dim_sums[i] += (uint64_t)problem->dim[i];
    return counter;
}

static struct counter *counter_for(const struct call *call, const struct site *site)
{
    static const struct traced_problem INNER = {.approximations = APPROXIMATE_INNER};
    const struct traced_problem *problem = site->is_inner ? &INNER : &call->problem;
    const uint64_t key = key_of(problem, site->shared, STAGES[0].leading_bits);
    struct counter *first = &shared_tables->counters[(key >> 1) % MAX_COUNTERS];
    return first->key == key ? first : search_counters(call, site, problem);
}

/* Looking at every call would add too much to short ones, which no GPU wins. So after the first
 * few, they are all counted but only some are looked at. */
static bool is_short(const struct counter *counter)
{
    enum { FIRST_CALLS = 1024, MEAN_US = 10 };
    const uint64_t count = counter->count;
    return count >= FIRST_CALLS && counter->ticks <= count * MEAN_US * shared_tables->ticks_per_us;
}

/* Short calls are compared in bursts, each after a burst that only takes note of the inputs. */
static void look_at_inputs(struct counter *counter, const struct call *call)
{
    enum { PERIOD = 251, BURST = 8 };
    const uint64_t burst = counter->count % PERIOD / BURST;
    if (burst == 1 || !is_short(counter))
        note_reuse(counter, call->inputs);
    else if (burst == 0)
        remember_inputs(counter, call->inputs);
}

/* One call in eight is timed, at uneven intervals, so as not to fall in step with a loop. It stands
 * for the next ones, if they have the very same problem and it was not held up. */
static bool may_go_untimed(const struct counter *counter)
{
    enum { HELD_UP_US = 50 };
    return counter != NULL && counter->problem.op != OP_NONE &&
           !(counter->problem.approximations & APPROXIMATE_SHAPE) && is_short(counter) &&
           hash_word(0, counter->count) > UINT64_MAX / 8 &&
           counter->last_ticks <= HELD_UP_US * shared_tables->ticks_per_us;
}

void begin_timing(const struct call *call, const struct site *site, struct timed_call *timing)
{
    timing->count = NULL;
    if (call->is_not_counted)
        return;
    if (thread_number == 0)
        number_thread();
    struct counter *counter = counter_for(call, site);
    struct shared_site *shared = &shared_tables->sites[site->shared];
    timing->count = counter != NULL ? &counter->count : &shared->count;
    timing->ticks = counter != NULL ? &counter->ticks : &shared->ticks;
    timing->is_own = counter != NULL && owns_counters();
    if (counter != NULL && call->problem.op != OP_NONE)
        look_at_inputs(counter, call);
    timing->lane = own_lane();
    timing->counter = counter;
    timing->start_tick = 0;
    if (may_go_untimed(counter))
        return;
    timing->lane->open_site = site->shared;
    timing->lane->open_tick = timing->start_tick = ticks_now();
}

static uint64_t stop_clock(const struct timed_call *timing)
{
    const uint64_t now = ticks_now(),
                   ticks = now > timing->start_tick ? now - timing->start_tick : 0;
    struct lane *lane = timing->lane;
    if (lane->first_tick == 0)
        lane->first_tick = timing->start_tick;
    lane->last_tick = now;
    lane->open_tick = 0;
    if (timing->counter != NULL)
        atomic_store_explicit(&timing->counter->last_ticks, ticks, memory_order_relaxed);
    return ticks;
}

void end_timing(const struct timed_call *timing)
{
    if (timing->count == NULL || !is_recording())
        return;
    const uint64_t ticks =
        timing->start_tick != 0 ? stop_clock(timing) : timing->counter->last_ticks;
    timing->lane->busy_ticks += ticks;
    add_to(timing->ticks, ticks, timing->is_own);
    add_to(timing->count, 1, timing->is_own);
}
