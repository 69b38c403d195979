/* The sentences that say who wins. */
#include "output/wording.h"

#include "base/units.h"
#include "ops/ops.h"

#include <inttypes.h>

static struct phrase min_time_words(const struct race *race)
{
    const struct verdict sides = race_verdict(race, BEST_BACKEND);
    const struct measurement *row = sides.cpu != NULL ? sides.cpu : sides.gpu;
    if (row == NULL)
        return phrase_of("%s", "");
    struct phrase words = readable_seconds(row->time_s.value);
    if (race->key.size > 0)
        phrase_add(&words, " at N = %" PRId64, race->key.size);
    phrase_add(&words, " (%s)", candidate_words(row).text);
    return words;
}

struct phrase min_times_words(const struct curve *curve)
{
    size_t first = 0, last = curve->race_count - 1;
    while (first < last && min_time_words(curve->races[first]).text[0] == '\0')
        first++;
    while (first < last && min_time_words(curve->races[last]).text[0] == '\0')
        last--;
    struct phrase times = min_time_words(curve->races[first]);
    if (times.text[0] == '\0')
        return phrase_of("No candidate has a time");
    if (last > first)
        phrase_join(&times, " to ", min_time_words(curve->races[last]).text);
    const bool has_verdict = operation_has_verdict(curve_key(curve)->problem.op);
    return phrase_of("%sAt best, a call takes %s%s",
                     has_verdict ? "No verdict, since only one side has times. " : "",
                     last > first ? "from " : "", times.text);
}

static struct phrase ratio_words(struct estimate ratio)
{
    const double width = ratio.high - ratio.low;
    return phrase_of("%s× (%s to %s)", readable_within(ratio.value, width).text,
                     readable_within(ratio.low, width).text,
                     readable_within(ratio.high, width).text);
}

/* From the winner's side. */
static struct estimate margin_of(const struct verdict *verdict)
{
    const struct estimate ratio = verdict->speedup;
    return verdict->winner == WINNER_CPU
               ? (struct estimate){1 / ratio.value, 1 / ratio.high, 1 / ratio.low}
               : ratio;
}

static const char *undecided_words(const struct verdict *verdict)
{
    if (verdict->winner == WINNER_TIE)
        return "a tie";
    return measurement_is_estimated(verdict->gpu) ? "too close for an estimate"
                                                  : "too noisy to tell";
}

struct phrase verdict_words(const struct verdict *verdict, double tie)
{
    if (verdict->winner == WINNER_UNMEASURED)
        return phrase_of("no verdict, since nothing was measured on the %s",
                         verdict->cpu == NULL ? "CPU" : "GPU");
    const struct phrase ratio = ratio_words(margin_of(verdict));
    struct phrase words = phrase_of("the %s wins by %s", side_name(verdict->winner), ratio.text);
    if (is_undecided(verdict->winner))
        words = phrase_of("%s; the GPU's speed is %s the CPU's, and a win must clear %g%%",
                          undecided_words(verdict), ratio.text, 100 * tie);
    phrase_add(&words, ": %s %s, %s %s", verdict->cpu->info.title,
               readable_seconds(verdict->cpu->time_s.value).text, verdict->gpu->info.title,
               time_words(verdict->gpu).text);
    return words;
}

struct phrase verdict_cell(const struct verdict *verdict)
{
    const struct estimate ratio = margin_of(verdict);
    if (!is_decisive(verdict->winner))
        return phrase_of("%s",
                         verdict->winner == WINNER_UNMEASURED ? "-" : undecided_words(verdict));
    return phrase_of("%s by %s×", side_name(verdict->winner),
                     readable_within(ratio.value, ratio.high - ratio.low).text);
}
