#include "commands/trace/recorder.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

static const double REUSED_FROM = 0.9;
/* An input that changes in one call of ten passes this many comparisons in 4% of runs. */
enum { ENOUGH_COMPARISONS = 30 };

static const char *const INPUT_NAMES[OP_COUNT][MAX_INPUTS] = {
    [OP_GEMV] = {"A", "x"}, [OP_GEMM] = {"A", "B"}, [OP_DOT] = {"x", "y"},
    [OP_AXPY] = {"x"},      [OP_SYMV] = {"A", "x"}, [OP_SYRK] = {"A"},
    [OP_TRSM] = {"A"},      [OP_NRM2] = {"x"},      [OP_FFT] = {"in"},
};

/* One or more counters of the same problem and caller. */
struct call_sum {
    struct traced_problem problem;
    const struct shared_site *site;
    const char *caller;
    uint32_t threads;
    uint64_t count, ticks, counters, sampled;
    uint64_t unchanged[MAX_INPUTS], comparisons[MAX_INPUTS], differences[MAX_INPUTS];
};

struct call_sums {
    struct call_sum *items;
    size_t count;
};

#define TERMINATE(array) ((array)[sizeof(array) - 1] = '\0')

static struct shared_site *copy_sites(const struct tables *tables)
{
    struct shared_site *sites = allocate_zeroed(MAX_SITES, sizeof *sites);
    memcpy(sites, tables->sites, sizeof tables->sites);
    for (struct shared_site *site = sites; site < sites + MAX_SITES; site++) {
        TERMINATE(site->symbol);
        TERMINATE(site->function);
        TERMINATE(site->library);
        TERMINATE(site->backend);
        TERMINATE(site->object);
    }
    return sites;
}

static struct call_sum sum_of(const struct counter *counter)
{
    struct call_sum sum = {counter->problem,        .threads = counter->threads,
                           .count = counter->count, .ticks = counter->ticks,
                           .counters = 1,           .sampled = counter->sampled};
    if (sum.problem.op >= OP_COUNT || sum.problem.rank > XO_MAX_RANK || sum.problem.type > XO_C64)
        sum.problem = (struct traced_problem){0};
    for (int i = 0; sum.count > 0 && i < sum.problem.rank; i++)
        if (sum.problem.approximations & APPROXIMATE_SHAPE)
            sum.problem.dim[i] = (int64_t)((counter->dim_sums[i] + sum.count / 2) / sum.count);
    for (int i = 0; i < MAX_INPUTS; i++) {
        sum.unchanged[i] = counter->inputs[i].unchanged;
        sum.comparisons[i] = counter->inputs[i].comparisons;
        sum.differences[i] = counter->inputs[i].differences;
    }
    return sum;
}

static void add_sum(struct call_sums *sums, struct call_sum sum, const struct shared_site *sites,
                    const struct caller_name *names, size_t site)
{
    sum.site = &sites[site % MAX_SITES];
    sum.caller = names[site % MAX_SITES].text;
    if (sum.count > 0)
        APPEND(sums->items, sums->count, sum);
}

/* Where the program ended by itself, a call that is still open was left long ago. */
static bool is_unfinished(const struct recorded_run *run, const struct lane *lane)
{
    return run->program.ending != ENDING_EXIT && lane->open_tick != 0 &&
           lane->open_tick < run->end_tick;
}

static struct call_sums gather(const struct recorded_run *run, const struct shared_site *sites,
                               const struct caller_name *names)
{
    const struct tables *tables = run->tables;
    struct call_sums sums = {0};
    for (const struct counter *each = tables->counters; each < tables->counters + MAX_COUNTERS;
         each++)
        add_sum(&sums, sum_of(each), sites, names, each->site);
    for (size_t i = 0; i < MAX_SITES; i++)
        add_sum(&sums, (struct call_sum){.count = sites[i].count, .ticks = sites[i].ticks}, sites,
                names, i);
    for (const struct lane *lane = tables->lanes; lane < tables->lanes + MAX_LANES; lane++)
        add_sum(&sums,
                (struct call_sum){.problem.approximations = APPROXIMATE_UNFINISHED,
                                  .count = is_unfinished(run, lane),
                                  .ticks = run->end_tick - lane->open_tick},
                sites, names, lane->open_site);
    return sums;
}

static int by_problem_and_caller(const void *left, const void *right)
{
    const struct call_sum *a = left, *b = right;
    const int order = memcmp(&a->problem, &b->problem, sizeof a->problem);
    return order != 0
               ? order
               : FIRST_OF(strcmp(a->site->symbol, b->site->symbol), strcmp(a->caller, b->caller),
                          strcmp(a->site->library, b->site->library));
}

static void merge(struct call_sum *into, const struct call_sum *sum)
{
    into->threads = into->threads == sum->threads ? sum->threads : 0;
    into->count += sum->count;
    into->ticks += sum->ticks;
    into->sampled += sum->sampled;
    into->counters += sum->counters;
    for (int i = 0; i < MAX_INPUTS; i++) {
        into->unchanged[i] += sum->unchanged[i];
        into->comparisons[i] += sum->comparisons[i];
        into->differences[i] += sum->differences[i];
    }
}

static struct phrase words_of(unsigned bits, const char *words)
{
    struct phrase text = {""};
    for (int i = 0; bits != 0; i++, bits >>= 1)
        if (bits & 1)
            phrase_join(&text, "+", word_at(words, i).text);
    return text;
}

/* Returns the approximations that this adds. A thread's first call has nothing to compare with. */
static unsigned describe_reuse(const struct call_sum *sum, struct call_row *row)
{
    struct phrase reused = {""};
    unsigned approximations = 0;
    for (int i = 0; i < MAX_INPUTS && INPUT_NAMES[sum->problem.op][i] != NULL; i++) {
        const double unchanged =
            (double)sum->unchanged[i] *
            (1 - (double)sum->differences[i] / fmax((double)sum->comparisons[i], 1));
        if (unchanged <= 0 || unchanged < REUSED_FROM * (double)(sum->sampled - sum->counters))
            continue;
        phrase_join(&reused, "+", INPUT_NAMES[sum->problem.op][i]);
        row->reused_share = fmin(row->reused_share, fmin(unchanged / (double)sum->sampled, 1));
        approximations |= sum->comparisons[i] < ENOUGH_COMPARISONS ? APPROXIMATE_REUSE : 0;
    }
    TEXT_SET(row->reused, reused.text);
    return approximations;
}

static struct call_row row_of(const struct call_sum *sum, double tick_s)
{
    const struct traced_problem *problem = &sum->problem;
    struct call_row row = {.batch = problem->batch,
                           .count = (int64_t)sum->count,
                           .time_s = (double)sum->ticks * tick_s,
                           .reused_share = NAN,
                           .threads = sum->threads};
    const unsigned approximations = problem->approximations | describe_reuse(sum, &row);
    TEXT_SET(row.approximated, words_of(approximations, APPROXIMATION_WORDS).text);
    TEXT_SET(row.symbol, sum->site->symbol[0] != '\0' ? sum->site->symbol : "others");
    TEXT_SET(row.caller, sum->caller);
    TEXT_SET(row.library, sum->site->library);
    TEXT_SET(row.backend, sum->site->backend);
    if (problem->op == OP_NONE)
        return row;
    xo_problem shape = {.rank = problem->rank};
    memcpy(shape.dim, problem->dim, sizeof shape.dim);
    TEXT_SET(row.op, word_at(TRACED_OP_WORDS, problem->op).text);
    TEXT_SET(row.type, word_at(TYPE_WORDS, problem->type).text);
    TEXT_SET(row.variant, words_of(problem->variant, TRACED_VARIANT_WORDS).text);
    TEXT_SET(row.shape, shape_text(&shape).text);
    return row;
}

/* As if its unfinished call, if any, had ended with the program. */
static struct lane lane_at_end(const struct recorded_run *run, size_t index)
{
    struct lane lane = run->tables->lanes[index];
    if (is_unfinished(run, &lane)) {
        lane.first_tick = lane.first_tick != 0 ? lane.first_tick : lane.open_tick;
        lane.last_tick = run->end_tick;
        lane.busy_ticks += run->end_tick - lane.open_tick;
    }
    return lane;
}

struct busy_span {
    double from, until, density; /* in ticks; the share of that time spent in calls */
};

static int by_value(const void *a, const void *b)
{
    return ORDER(*(const double *)a, *(const double *)b);
}

/* All threads' time in calls, over that of the busiest one at each moment. It is 4 for four ranks
 * that work side by side, however much of their time goes into calls, and 1 for four in a row. */
static double concurrency_of(const struct recorded_run *run)
{
    struct busy_span *spans = allocate_zeroed(MAX_LANES, sizeof *spans);
    double *edges = allocate_zeroed(MAX_LANES, 2 * sizeof *edges), busy = 0, critical = 0;
    size_t count = 0;
    for (size_t i = 0; i < MAX_LANES; i++) {
        const struct lane lane = lane_at_end(run, i);
        if (lane.last_tick <= lane.first_tick)
            continue;
        const double from = edges[2 * count] = (double)lane.first_tick;
        const double until = edges[2 * count + 1] = (double)lane.last_tick;
        spans[count++] =
            (struct busy_span){from, until, fmin((double)lane.busy_ticks / (until - from), 1)};
        busy += (double)lane.busy_ticks;
    }
    qsort(edges, 2 * count, sizeof *edges, by_value);
    for (size_t edge = 1; edge < 2 * count; edge++) {
        double density = 0;
        for (const struct busy_span *span = spans; span < spans + count; span++)
            if (span->from <= edges[edge - 1] && span->until >= edges[edge])
                density = fmax(density, span->density);
        critical += density * (edges[edge] - edges[edge - 1]);
    }
    free(edges);
    free(spans);
    return count > 1 && critical > 0 ? fmax(busy / critical, 1) : 1;
}

static double main_thread_s(const struct recorded_run *run)
{
    double ticks = 0;
    for (size_t i = 0; i < MAX_LANES; i++)
        if (run->tables->lanes[i].thread_id == run->main_thread_id)
            ticks += (double)lane_at_end(run, i).busy_ticks;
    return fmax(run->main_thread_cpu_s - ticks * run->tick_s, 0);
}

static int by_falling_time(const void *a, const void *b)
{
    return ORDER(((const struct call_row *)b)->time_s, ((const struct call_row *)a)->time_s);
}

struct calls counted_calls(const struct recorded_run *run)
{
    struct shared_site *sites = copy_sites(run->tables);
    struct caller_name *names = name_callers(sites);
    const struct call_sums sums = gather(run, sites, names);
    struct calls calls = {.program = run->program};
    calls.program.concurrency = concurrency_of(run);
    calls.program.main_thread_s = main_thread_s(run);
    calls.program.loaded_processes = (int)run->tables->loaded_processes;
    calls.program.calling_processes = (int)run->tables->calling_processes;
    if (sums.count > 0)
        qsort(sums.items, sums.count, sizeof *sums.items, by_problem_and_caller);
    for (size_t i = 0; i < sums.count;) {
        struct call_sum sum = sums.items[i++];
        while (i < sums.count && by_problem_and_caller(&sum, &sums.items[i]) == 0)
            merge(&sum, &sums.items[i++]);
        const struct call_row row = row_of(&sum, run->tick_s);
        APPEND(calls.rows, calls.count, row);
    }
    if (calls.count > 0)
        qsort(calls.rows, calls.count, sizeof *calls.rows, by_falling_time);
    free(sums.items);
    free(names);
    free(sites);
    return calls;
}
