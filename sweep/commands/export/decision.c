#include "commands/export/decision.h"

#include "analysis/fit.h"
#include "base/grammar.h"
#include "base/memory.h"
#include "config/key_parser.h"
#include "ops/fft_classes.h"
#include "ops/ops.h"

#include <math.h>
#include <stdlib.h>

/* The values of P that one curve decides. If they lie between two curves, `neighbour` is the other
 * one. */
struct p_range {
    const struct curve *curve, *neighbour;
    int64_t from, to;
    const struct fit *fit; /* of `curve` */
};

static bool also_ran_in(const struct race *race, const struct measurement *row)
{
    /* A race that was added near a crossover leaves out the settings that had no chance. */
    const struct measurement *same = race_row(race, row);
    return same != NULL ? same->status == XO_OK
                        : race_leader(race, row->side, row->backend) != NULL;
}

static bool ran_in_all(struct curve races, const struct measurement *row)
{
    for (size_t i = 0; i < races.race_count; i++)
        if (!also_ran_in(races.races[i], row))
            return false;
    return true;
}

/* Another program can slow the CPU's threads for one race, and so fake a GPU win that neither
 * neighbour shares. Keeping such a win takes two crossovers. A fit with no room for two more drops
 * real wins as well, so it is not trusted here. */
static bool may_be_chance_win(const struct p_range *p_range, const struct race *race,
                              enum winner winner)
{
    const struct curve *curve = p_range->curve;
    const size_t at = curve_races_below(curve, race->key.size);
    return winner == WINNER_GPU && race->attempt == 1 &&
           p_range->fit->count + 2 <= MAX_CROSSOVERS && at > 0 && at + 1 < curve->race_count &&
           winner_at(curve, at - 1, BEST_BACKEND) != winner &&
           winner_at(curve, at + 1, BEST_BACKEND) != winner;
}

/* The fastest candidate of the side that the fit gives the race to, or NULL if the race says
 * nothing. A candidate is chosen for a size only if it ran at all the measured sizes around it. */
static const struct measurement *choice_in(const struct p_range *p_range, const struct race *race,
                                           struct curve along, struct curve across)
{
    struct race usable = *race;
    usable.rows = allocate_zeroed(race->row_count, sizeof *race->rows);
    for (size_t i = 0; i < race->row_count; i++) {
        usable.rows[i] = race->rows[i];
        if (!ran_in_all(along, &race->rows[i]) || !ran_in_all(across, &race->rows[i]))
            usable.rows[i].status = XO_UNSUPPORTED;
    }
    const struct verdict verdict = race_verdict(&usable, BEST_BACKEND);
    const struct verdict whole = race_verdict(race, BEST_BACKEND);
    const struct measurement *choice = NULL;
    if (verdict.winner != WINNER_UNMEASURED) {
        /* The fit overrules only a close verdict or a chance win, and only if the side still has
         * its fastest candidate. */
        const bool fit_holds =
            !is_decisive(verdict.winner) ||
            (verdict.winner == whole.winner &&
             (is_close(&verdict, race->tie) || may_be_chance_win(p_range, race, verdict.winner)));
        const enum winner side =
            fit_holds ? fitted_winner(p_range->fit, (double)race->key.size) : verdict.winner;
        choice = &race->rows[(side == WINNER_GPU ? verdict.gpu : verdict.cpu) - usable.rows];
    }
    free(usable.rows);
    return choice;
}

/* The fewest races of the neighbouring curve that enclose the sizes. False if none do. */
static bool find_across(const struct p_range *p_range, int64_t from, int64_t to,
                        struct curve *across)
{
    *across = (struct curve){0};
    if (p_range->neighbour == NULL)
        return true;
    const size_t after_first = curve_races_below(p_range->neighbour, from + 1);
    const size_t last = curve_races_below(p_range->neighbour, to);
    if (after_first == 0 || last == p_range->neighbour->race_count)
        return false;
    *across = (struct curve){&p_range->neighbour->races[after_first - 1], last + 2 - after_first};
    return true;
}

/* The last size that lies within `share` of the way between two others, on a logarithmic scale. */
static int64_t size_between(int64_t below, int64_t above, double share)
{
    const double size = (double)below * pow((double)above / (double)below, share);
    return (int64_t)fmin(fmax(size, (double)below), (double)(above - 1));
}

static int curve_class(const struct decision *decision, const struct curve *curve)
{
    return decision_class(decision, curve_key(curve)->size, curve_key(curve)->size2);
}

static void add_span(struct decision *decision, const struct p_range *p_range, int64_t from,
                     int64_t to, const struct measurement *choice)
{
    if (choice == NULL || from > to)
        return;
    const struct size_span span = {
        curve_class(decision, p_range->curve), p_range->from, p_range->to, from, to, choice};
    struct size_span *last =
        decision->span_count ? &decision->spans[decision->span_count - 1] : NULL;
    if (last != NULL && last->size_class == span.size_class && last->size2_from == p_range->from &&
        last->size_to + 1 == from && is_same_candidate(last->choice, choice))
        last->size_to = to;
    else
        APPEND(decision->spans, decision->span_count, span);
}

static double log_ratio_in(const struct race *race, const struct measurement *row,
                           const struct measurement *baseline)
{
    row = race_row(race, row);
    baseline = race_row(race, baseline);
    return row != NULL && baseline != NULL ? log(row->time_s.value / baseline->time_s.value) : NAN;
}

/* The last size of a gap at which the lower end's choice holds. The sides change over at the fitted
 * crossover, and two candidates of one side where their interpolated times cross. */
static int64_t last_size_of_lower(struct curve ends, const struct fit *fit,
                                  const struct measurement *low, const struct measurement *high)
{
    const int64_t below = ends.races[0]->key.size, above = ends.races[1]->key.size;
    for (size_t i = 0; low->side != high->side && i < fit->count; i++)
        if ((double)below <= fit->crossovers[i].size.value &&
            fit->crossovers[i].size.value < (double)above)
            return (int64_t)fit->crossovers[i].size.value;
    const double at_low = log_ratio_in(ends.races[0], high, low),
                 at_high = log_ratio_in(ends.races[1], high, low);
    return size_between(below, above,
                        at_low * at_high <= 0 && at_low != at_high ? at_low / (at_low - at_high)
                                                                   : 0.5);
}

static void add_gap(struct decision *decision, const struct p_range *p_range, size_t index)
{
    const struct curve ends = {&p_range->curve->races[index], 2};
    const int64_t below = ends.races[0]->key.size, above = ends.races[1]->key.size;
    struct curve across;
    if (!find_across(p_range, below, above, &across))
        return;
    const struct measurement *low = choice_in(p_range, ends.races[0], ends, across);
    const struct measurement *high = choice_in(p_range, ends.races[1], ends, across);
    if (low == NULL || high == NULL)
        return;
    const int64_t last_low = last_size_of_lower(ends, p_range->fit, low, high);
    add_span(decision, p_range, below + 1, last_low, low);
    add_span(decision, p_range, last_low + 1, above - 1, high);
}

static void add_p_range(struct decision *decision, struct p_range p_range)
{
    const struct fit fit = fit_curve(p_range.curve, BEST_BACKEND);
    p_range.fit = &fit;
    for (size_t i = 0; p_range.from <= p_range.to && i < p_range.curve->race_count; i++) {
        const struct race *race = p_range.curve->races[i];
        struct curve across;
        if (find_across(&p_range, race->key.size, race->key.size, &across))
            add_span(decision, &p_range, race->key.size, race->key.size,
                     choice_in(&p_range, race, (struct curve){0}, across));
        if (i + 1 < p_range.curve->race_count && decision->class_rule != CLASS_RULE_UNKNOWN)
            add_gap(decision, &p_range, i);
    }
}

/* Between two values of P, the nearer one's curve decides. */
static void add_p_ranges_between(struct decision *decision, const struct curve *lower,
                                 const struct curve *upper)
{
    const int64_t below = curve_key(lower)->size2, above = curve_key(upper)->size2;
    const int64_t middle = size_between(below, above, 0.5);
    add_p_range(decision, (struct p_range){lower, upper, below + 1, middle, NULL});
    add_p_range(decision, (struct p_range){upper, lower, middle + 1, above - 1, NULL});
}

static int by_class_and_size(const void *a, const void *b)
{
    const struct size_span *left = a, *right = b;
    if (left->size_class != right->size_class)
        return left->size_class - right->size_class;
    if (left->size2_to < right->size2_from || right->size2_to < left->size2_from)
        return left->size2_from < right->size2_from ? -1 : 1;
    return (left->size_from > right->size_to) - (left->size_to < right->size_from);
}

static void add_spans(struct decision *decision)
{
    const struct curve *previous[FFT_CLASS_COUNT] = {0};
    for (size_t i = 0; i < decision->curve_count; i++) {
        const struct curve *curve = &decision->curves[i];
        const struct curve **lower = &previous[curve_class(decision, curve)];
        const int64_t size2 = curve_key(curve)->size2;
        if (*lower != NULL && decision->class_rule != CLASS_RULE_UNKNOWN)
            add_p_ranges_between(decision, *lower, curve);
        add_p_range(decision, (struct p_range){curve, NULL, size2, size2, NULL});
        *lower = curve;
    }
    if (decision->span_count > 0)
        qsort(decision->spans, decision->span_count, sizeof *decision->spans, by_class_and_size);
}

static int higher_class(int size_class, int64_t length)
{
    const int own = length > 0 ? (int)fft_class_of(length) : 0;
    return own > size_class ? own : size_class;
}

int decision_class(const struct decision *decision, int64_t size, int64_t size2)
{
    if (decision->class_rule != CLASS_RULE_FFT)
        return 0;
    return higher_class(higher_class(decision->min_class, decision->size_has_class ? size : 0),
                        decision->size2_has_class ? size2 : 0);
}

/* Rows of another version, or edited by hand, may have other size classes. */
static bool has_fft_classes(const struct decision *decision)
{
    for (const struct curve *curve = decision->curves;
         curve < decision->curves + decision->curve_count; curve++)
        for (size_t i = 0; i < curve->race_count; i++) {
            const struct race_key *key = &curve->races[i]->key;
            if (strcmp(key->size_class,
                       FFT_CLASSES[decision_class(decision, key->size, key->size2)].name) != 0)
                return false;
        }
    return true;
}

static void find_class_rule(struct decision *decision)
{
    const struct race_key *key = decision_key(decision);
    for (size_t i = 0; i < decision->curve_count; i++)
        if (curve_key(&decision->curves[i])->size_class[0] != '\0')
            decision->class_rule = CLASS_RULE_UNKNOWN;
    struct pattern shape;
    const xo_operation *op = operation_named(key->problem.op);
    if (op == NULL || op->size_class != fft_size_class ||
        parse_pattern(key->shape_pattern, &shape).code != XO_OK)
        return;
    decision->class_rule = CLASS_RULE_FFT;
    for (const struct term *term = shape.term; term < shape.term + shape.rank; term++) {
        decision->min_class = higher_class(decision->min_class, term->factor);
        decision->size_has_class |= term->variable == 'N';
        decision->size2_has_class |= term->variable == 'P';
    }
    if (!has_fft_classes(decision))
        decision->class_rule = CLASS_RULE_UNKNOWN;
    else if (!decision->size_has_class && !decision->size2_has_class)
        decision->class_rule = CLASS_RULE_NONE;
}

static int by_map(const void *a, const void *b)
{
    return compare_maps(decision_key(a), decision_key(b));
}

struct decisions decisions_of(const struct curves *curves)
{
    struct decisions decisions = {0};
    for (size_t first = 0, end = 0; first < curves->count; first = end) {
        const struct race_key *key = curve_key(&curves->items[first]);
        while (end < curves->count && compare_maps(key, curve_key(&curves->items[end])) == 0)
            end++;
        if (!operation_has_verdict(key->problem.op))
            continue;
        struct decision decision = {.curves = &curves->items[first],
                                    .curve_count = end - first,
                                    .variable_count = key_uses(key, 'P') ? 2 : key_uses(key, 'N')};
        find_class_rule(&decision);
        add_spans(&decision);
        APPEND(decisions.items, decisions.count, decision);
    }
    if (decisions.count > 0)
        qsort(decisions.items, decisions.count, sizeof *decisions.items, by_map);
    return decisions;
}

void decisions_release(struct decisions *decisions)
{
    for (size_t i = 0; i < decisions->count; i++)
        free(decisions->items[i].spans);
    free(decisions->items);
    *decisions = (struct decisions){0};
}

const struct measurement *decision_at(const struct decision *decision, int64_t size, int64_t size2)
{
    if (decision->span_count == 0)
        return NULL;
    const struct size_span point = {
        decision_class(decision, size, size2), size2, size2, size, size, NULL};
    const struct size_span *span =
        bsearch(&point, decision->spans, decision->span_count, sizeof point, by_class_and_size);
    return span != NULL ? span->choice : NULL;
}
