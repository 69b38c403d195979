/* The sentences and table cells that say from what size a side wins. */
#include "output/wording.h"

#include "base/units.h"
#include "ops/fft_classes.h"
#include "output/winner_bands.h"

#include <inttypes.h>
#include <math.h>

/* A sentence or a cell with more does not list them. */
enum { MAX_LISTED = 4 };
/* A wider interval is too lopsided to be written with ±. */
static const double MAX_SYMMETRIC_MARGIN = 0.2;
/* Nor does "±" describe an interval whose middle is further than this from the estimate. */
static const double MAX_OFF_CENTRE = 0.06;

static int64_t power_of_two_above(double size)
{
    return (int64_t)exp2(floor(log2(size) + 1e-9) + 1);
}

static enum winner winner_at_size(const struct curve *curve, const char *backend, int64_t size)
{
    const size_t at = curve_races_below(curve, size);
    return at < curve->race_count && curve->races[at]->key.size == size
               ? winner_at(curve, at, backend)
               : WINNER_UNMEASURED;
}

/* The first size that the winner above it has, where the curve has no sizes in between: "8192", or
 * "8192 or 16384" if the interval holds a power of two that neither side wins. Otherwise empty. */
static struct phrase exact_size(const struct curve *curve, const char *backend,
                                const struct crossover *crossover)
{
    const struct race_key *key = curve_key(curve);
    const struct estimate size = crossover->size;
    if (strcmp(key->size_class, FFT_CLASSES[FFT_POWER_OF_TWO].name) != 0 ||
        strchr(key->shape_pattern, 'N') == NULL)
        return phrase_of("%.0" PRId64, size.high - size.low <= 1 ? (int64_t)ceil(size.value) : 0);
    const int64_t likely = power_of_two_above(size.value);
    const enum winner below = crossover->winner_above == WINNER_GPU ? WINNER_CPU : WINNER_GPU;
    int64_t least = likely, most = likely;
    while (least > power_of_two_above(size.low) &&
           winner_at_size(curve, backend, least / 2) != below)
        least /= 2;
    while ((double)most < size.high - 0.5 &&
           winner_at_size(curve, backend, most) != crossover->winner_above)
        most *= 2;
    if (most == least)
        return phrase_of("%" PRId64, least);
    return most == 2 * least
               ? phrase_of("%" PRId64 " or %" PRId64, least, most)
               : phrase_of("%" PRId64 " (%" PRId64 " to %" PRId64 ")", likely, least, most);
}

static struct phrase rounded_size(const struct crossover *crossover, double size)
{
    return size < 100 ? phrase_of("%.0f", size)
                      : readable_within(size, crossover->size.high - crossover->size.low);
}

struct phrase crossover_size_words(const struct curve *curve, const char *backend,
                                   const struct crossover *crossover)
{
    const struct phrase exact = exact_size(curve, backend, crossover);
    return exact.text[0] != '\0'
               ? exact
               : phrase_of("about %s", rounded_size(crossover, crossover->size.value).text);
}

static struct phrase with_interval(const struct curve *curve, const char *backend,
                                   const struct crossover *crossover, const char *variable)
{
    const struct phrase exact = exact_size(curve, backend, crossover);
    if (exact.text[0] != '\0')
        return phrase_of("%s%s", variable, exact.text);
    return phrase_of("about %s%s (%s to %s)", variable,
                     rounded_size(crossover, crossover->size.value).text,
                     rounded_size(crossover, crossover->size.low).text,
                     rounded_size(crossover, crossover->size.high).text);
}

/* The sizes of which "from here on" says too much. */
static void add_unclear_sizes(struct phrase *words, const char *lead, const struct curve *curve,
                              const char *backend, const struct fit *fit)
{
    if (!is_decisive(fit->first_winner))
        return;
    const struct unclear_ranges within = unclear_ranges_of(curve, backend, fit);
    struct phrase sizes = {""};
    if (fit->won_from > fit->size_from)
        sizes = phrase_of("below %" PRId64, fit->won_from);
    for (const struct range *each = within.items; each < within.items + within.count; each++)
        if (each->size_from == each->size_to)
            phrase_joinf(&sizes, " and ", "at %" PRId64, each->size_from);
        else
            phrase_joinf(&sizes, " and ", "from %" PRId64 " to %" PRId64, each->size_from,
                         each->size_to);
    if (fit->won_to < fit->size_to)
        phrase_joinf(&sizes, " and ", "above %" PRId64, fit->won_to);
    if (sizes.text[0] != '\0')
        phrase_add(words, "; %s %s", lead, sizes.text);
}

static struct phrase one_winner_words(const struct fit *fit, bool has_unclear_range)
{
    if (fit->first_winner == WINNER_UNMEASURED)
        return phrase_of("no size has a time on both sides");
    const bool is_won = is_decisive(fit->first_winner);
    const int64_t from = is_won ? fit->won_from : fit->size_from,
                  to = is_won ? fit->won_to : fit->size_to;
    struct phrase words =
        is_won ? phrase_of("the %s wins", side_name(fit->first_winner))
               : phrase_of("%s", fit->first_winner == WINNER_TIE ? "they tie" : "no clear winner");
    if (from == to)
        phrase_add(&words, " at N = %" PRId64, from);
    else
        phrase_add(&words, " from N = %" PRId64 " to %" PRId64, from, to);
    if (from == fit->size_from && to == fit->size_to && from != to && !has_unclear_range)
        phrase_add(&words, ", the whole range measured");
    return words;
}

struct phrase fit_words(const struct curve *curve, const char *backend)
{
    const struct fit fit = fit_curve(curve, backend);
    const bool has_unclear_range = unclear_ranges_of(curve, backend, &fit).count > 0;
    struct phrase words =
        fit.count == 0 ? one_winner_words(&fit, has_unclear_range) : (struct phrase){""};
    if (fit.count > MAX_LISTED)
        return phrase_of("the winner changes many times; see crossovers.csv");
    if (fit.count > 0 && fit.first_winner == WINNER_GPU)
        words = phrase_of("the GPU wins at first");
    for (size_t i = 0; i < fit.count; i++) {
        const bool is_first = words.text[0] == '\0';
        phrase_add(&words, "%sthe %s %sfrom %s", is_first ? "" : ", ",
                   side_name(fit.crossovers[i].winner_above), is_first ? "wins " : "",
                   with_interval(curve, backend, &fit.crossovers[i], i == 0 ? "N = " : "").text);
    }
    add_unclear_sizes(&words, "no clear winner", curve, backend, &fit);
    return words;
}

static bool is_symmetric(const struct crossover *crossover)
{
    const struct estimate size = crossover->size;
    return crossover_margin(crossover) <= MAX_SYMMETRIC_MARGIN &&
           fabs(log(size.value / sqrt(size.low * size.high))) <= MAX_OFF_CENTRE;
}

struct phrase fit_cell(const struct curve *curve, const char *backend, const struct fit *fit)
{
    if (fit->first_winner == WINNER_UNMEASURED)
        return phrase_of("-");
    if (!is_decisive(fit->first_winner))
        return phrase_of("no clear winner");
    if (fit->count > MAX_LISTED)
        return phrase_of("changes many times");
    struct phrase words = {"GPU"};
    if (fit->count == 0)
        words = phrase_of("%s at %" PRId64, side_name(fit->first_winner), fit->won_from);
    if (fit->count == 0 && fit->won_to > fit->won_from)
        phrase_add(&words, " to %" PRId64, fit->won_to);
    for (const struct crossover *each = fit->crossovers; each < fit->crossovers + fit->count;
         each++) {
        if (each == fit->crossovers)
            phrase_add(&words, " %s ", each->winner_above == WINNER_GPU ? "from" : "below");
        else
            phrase_add(&words, ", %s from ", side_name(each->winner_above));
        const struct phrase exact = exact_size(curve, backend, each);
        if (exact.text[0] != '\0')
            phrase_add(&words, "%s", exact.text);
        else if (!is_symmetric(each))
            phrase_add(&words, "%s (%s to %s)", rounded_size(each, each->size.value).text,
                       rounded_size(each, each->size.low).text,
                       rounded_size(each, each->size.high).text);
        else
            phrase_add(&words, "%s ±%.0f%%", rounded_size(each, each->size.value).text,
                       ceil(100 * crossover_margin(each)));
    }
    add_unclear_sizes(&words, "unclear", curve, backend, fit);
    return words;
}
