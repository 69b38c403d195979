#include "report/chart_winners.h"

#include "base/memory.h"
#include "report/chart_text.h"
#include "report/wording.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* For each winner, the longest name that fits its range is used. */
static const char *const RANGE_NAMES[][2] = {
    [WINNER_CPU] = {"CPU wins", "CPU"},
    [WINNER_GPU] = {"GPU wins", "GPU"},
    [WINNER_TIE] = {"tie", ""},
    [WINNER_UNSURE] = {"too noisy to tell", "unsure"},
};

/* A change of winner, with any undecided sizes inside it. */
struct crossover {
    const char *backend;
    int64_t size_from, size_to;
    double size; /* where the lines on the chart cross */
    int row;     /* of its label, counted up from the plot */
};

struct crossovers {
    struct crossover *items;
    size_t count;
};

/* Where the drawn speed-up first passes 1 between two sizes, or else their middle. */
static double crossing_size(const struct curve *curve, const char *backend, int64_t from,
                            int64_t to)
{
    for (size_t i = 1; i < curve->race_count; i++) {
        const struct race *left = curve->races[i - 1], *right = curve->races[i];
        if (left->key.size < from || right->key.size > to)
            continue;
        const double before = log(race_verdict(left, backend).speedup.value);
        const double after = log(race_verdict(right, backend).speedup.value);
        const double step = (double)right->key.size / (double)left->key.size;
        if (before * after <= 0 && before != after)
            return (double)left->key.size * pow(step, before / (before - after));
    }
    return sqrt((double)from * (double)to);
}

static bool has_bracket(const struct crossovers *found, const struct crossover *like)
{
    for (size_t i = 0; i < found->count; i++)
        if ((double)found->items[i].size_from <= like->size &&
            like->size <= (double)found->items[i].size_to)
            return true;
    return false;
}

static void find_crossovers(const struct curve *curve, const char *backend,
                            struct crossovers *found)
{
    struct range range, won = {.winner = WINNER_UNMEASURED};
    for (size_t next = 0; curve_next_range(curve, backend, &next, &range);) {
        if (!is_decisive(range.winner))
            continue;
        if (is_decisive(won.winner) && won.winner != range.winner) {
            struct crossover crossover = {backend, won.size_to, range.size_from, 0, 0};
            crossover.size = crossing_size(curve, backend, won.size_to, range.size_from);
            /* The best backend's is nearly always one that is already flagged by name. */
            if (strcmp(backend, BEST_BACKEND) != 0 || !has_bracket(found, &crossover))
                APPEND(found->items, found->count, crossover);
        }
        won = range;
    }
}

bool curve_has_crossover(const struct curve *curve)
{
    struct crossovers found = {0};
    find_crossovers(curve, BEST_BACKEND, &found);
    free(found.items);
    return found.count > 0;
}

static const char *range_name(enum winner winner, double width_px)
{
    for (size_t i = 0; i < COUNT_OF(RANGE_NAMES[0]); i++)
        if (text_px(RANGE_NAMES[winner][i], LABEL_FONT_PX * 1.15) + 4 <= width_px)
            return RANGE_NAMES[winner][i];
    return "";
}

/* The widest part of a range that no pole runs through. The crossovers fall in size. */
static struct axis widest_clearing(struct axis range, const struct crossovers *poles)
{
    struct axis widest = {1, 1};
    for (size_t i = 0; i <= poles->count; i++) {
        const struct axis part = {
            i < poles->count ? fmax(range.low, poles->items[i].size) : range.low,
            i > 0 ? fmin(range.high, poles->items[i - 1].size) : range.high,
        };
        if (part.high / part.low >= widest.high / widest.low)
            widest = part;
    }
    return widest;
}

static void write_ranges(const struct chart *chart, struct axis sizes,
                         const struct crossovers *poles)
{
    const struct curve *curve = chart->curves;
    struct range range;
    double from = sizes.low;
    for (size_t next = 0; curve_next_range(curve, BEST_BACKEND, &next, &range);) {
        const double to =
            next == curve->race_count
                ? sizes.high
                : crossing_size(curve, BEST_BACKEND, range.size_to, curve->races[next]->key.size);
        const struct axis clearing = widest_clearing((struct axis){from, to}, poles);
        if (range.winner != WINNER_UNMEASURED)
            fprintf(chart->script, "call \"range.gp\" %.9g %.9g \"%s\" %.9g \"%s\"\n", from, to,
                    word_at(WINNER_WORDS, (int)range.winner).text,
                    sqrt(clearing.low * clearing.high),
                    range_name(range.winner, axis_share(sizes, clearing) * PLOT_WIDTH_PX));
        from = to;
    }
}

static struct phrase crossover_label(const struct crossover *crossover)
{
    const bool is_best = strcmp(crossover->backend, BEST_BACKEND) == 0;
    struct phrase label = phrase_of("%s", is_best ? "" : backend_title(crossover->backend));
    phrase_join(
        &label, " ",
        phrase_of("crossover %" PRId64 "–%" PRId64, crossover->size_from, crossover->size_to).text);
    return label;
}

static int by_falling_size(const void *a, const void *b)
{
    const struct crossover *left = a, *right = b;
    if (left->size != right->size)
        return left->size < right->size ? 1 : -1;
    return strcmp(left->backend, right->backend);
}

/* A label flies above the plot, to the right of its pole and higher than every pole that it would
 * touch. So none can meet a curve, a pole or another label. */
static void write_flags(struct chart *chart, struct axis sizes, struct crossovers *found)
{
    for (size_t i = 0; i < found->count; i++) {
        struct crossover *flag = &found->items[i];
        const struct phrase label = crossover_label(flag);
        const double end_px = axis_fraction(sizes, flag->size) * PLOT_WIDTH_PX +
                              text_px(label.text, LABEL_FONT_PX) + 16;
        flag->row = 1;
        for (const struct crossover *other = found->items; other < flag; other++)
            if (axis_fraction(sizes, other->size) * PLOT_WIDTH_PX < end_px &&
                other->row >= flag->row)
                flag->row = other->row + 1;
        chart_make_room(chart, end_px - PLOT_WIDTH_PX);
        fprintf(chart->script, "call \"crossover.gp\" %.9g %d ", flag->size, flag->row);
        write_quoted(chart->script, flag->backend);
        fputc(' ', chart->script);
        write_quoted(chart->script, label.text);
        fputc('\n', chart->script);
    }
}

void write_winners(struct chart *chart, struct axis sizes, bool flags_each_backend)
{
    const struct backend_names rivals = curve_rivals(chart->curves);
    struct crossovers found = {0};
    for (size_t i = flags_each_backend ? 0 : rivals.count - 1; i < rivals.count; i++)
        find_crossovers(chart->curves, rivals.name[i], &found);
    if (found.count > 1)
        qsort(found.items, found.count, sizeof *found.items, by_falling_size);
    write_ranges(chart, sizes, &found);
    write_flags(chart, sizes, &found);
    free(found.items);
}
