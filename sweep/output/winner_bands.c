#include "output/winner_bands.h"

#include <math.h>

/* Within this factor of a crossover, close verdicts go without saying. */
static const double NEAR_CROSSOVER = 1.45;

/* Whether a crossover accounts for a verdict other than the fit's. */
static bool is_near_crossover(const struct fit *fit, const struct race *race,
                              const struct verdict *verdict)
{
    const double size = (double)race->key.size;
    const double reach =
        is_decisive(verdict->winner) && !is_close(verdict, race->tie) ? 1 : NEAR_CROSSOVER;
    for (const struct crossover *each = fit->crossovers; each < fit->crossovers + fit->count;
         each++)
        if (each->size.low / reach <= size && size <= each->size.high * reach)
            return true;
    return false;
}

static void add_unclear_size(struct unclear_ranges *ranges, int64_t run_from, int64_t size)
{
    const bool is_new = ranges->count == 0 || ranges->items[ranges->count - 1].size_to < run_from;
    if (is_new && ranges->count < MAX_UNCLEAR_RANGES)
        ranges->items[ranges->count++] = (struct range){run_from, size, WINNER_UNSURE};
    else
        ranges->items[ranges->count - 1].size_to = size;
}

struct unclear_ranges unclear_ranges_of(const struct curve *curve, const char *backend,
                                        const struct fit *fit)
{
    struct unclear_ranges ranges = {0};
    int64_t run_from = 0;
    for (size_t i = curve_races_below(curve, fit->won_from);
         i < curve_races_below(curve, fit->won_to); i++) {
        const int64_t size = curve->races[i]->key.size;
        const struct verdict verdict = race_verdict(curve->races[i], backend);
        const enum winner winner = verdict.winner;
        if (winner == WINNER_UNMEASURED)
            continue;
        if (winner == fitted_winner(fit, (double)size) ||
            is_near_crossover(fit, curve->races[i], &verdict)) {
            run_from = 0;
            continue;
        }
        run_from = run_from == 0 ? size : run_from;
        if (size > run_from || is_decisive(winner))
            add_unclear_size(&ranges, run_from, size);
    }
    return ranges;
}

static double edge_below(const struct curve *curve, struct axis sizes, int64_t size)
{
    const size_t at = curve_races_below(curve, size);
    return at == 0 ? sizes.low : race_cell(curve, at).low;
}

static double edge_above(const struct curve *curve, struct axis sizes, int64_t size)
{
    const size_t at = curve_races_below(curve, size);
    return at + 1 == curve->race_count ? sizes.high : race_cell(curve, at).high;
}

struct band_writer {
    struct winner_bands bands;
    double end;                              /* of the last band */
    struct axis unclear[MAX_UNCLEAR_RANGES]; /* interrupt the bands that a side wins */
    size_t unclear_count;
};

static void add_band(struct band_writer *writer, double end, enum winner winner, bool is_interval)
{
    if (end <= writer->end)
        return;
    writer->bands.items[writer->bands.count++] =
        (struct winner_band){{writer->end, end}, winner, is_interval};
    writer->end = end;
}

static void add_won_band(struct band_writer *writer, double end, enum winner winner)
{
    for (size_t i = 0; i < writer->unclear_count; i++) {
        add_band(writer, fmin(writer->unclear[i].low, end), winner, false);
        add_band(writer, fmin(writer->unclear[i].high, end), WINNER_UNSURE, false);
    }
    add_band(writer, end, winner, false);
}

struct winner_bands winner_bands_of(const struct curve *curve, struct axis sizes)
{
    const struct fit fit = fit_curve(curve, leading_backend(curve));
    const struct unclear_ranges unclear = unclear_ranges_of(curve, leading_backend(curve), &fit);
    struct band_writer writer = {.end = sizes.low, .unclear_count = unclear.count};
    for (size_t i = 0; i < unclear.count; i++)
        writer.unclear[i] = (struct axis){edge_below(curve, sizes, unclear.items[i].size_from),
                                          edge_above(curve, sizes, unclear.items[i].size_to)};
    if (fit.first_winner != WINNER_UNMEASURED)
        add_band(&writer, edge_below(curve, sizes, fit.size_from), WINNER_UNMEASURED, false);
    if (is_decisive(fit.first_winner)) {
        add_band(&writer, edge_below(curve, sizes, fit.won_from), WINNER_UNSURE, false);
        enum winner winner = fit.first_winner;
        for (size_t i = 0; i < fit.count; i++) {
            add_won_band(&writer, fit.crossovers[i].size.low, winner);
            add_band(&writer, fit.crossovers[i].size.high, WINNER_UNSURE, true);
            winner = fit.crossovers[i].winner_above;
        }
        add_won_band(&writer, edge_above(curve, sizes, fit.won_to), winner);
    }
    if (fit.first_winner != WINNER_UNMEASURED)
        add_band(&writer, edge_above(curve, sizes, fit.size_to),
                 fit.first_winner == WINNER_TIE ? WINNER_TIE : WINNER_UNSURE, false);
    add_band(&writer, sizes.high, WINNER_UNMEASURED, false);
    return writer.bands;
}
