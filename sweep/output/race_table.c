#include "output/race_table.h"

#include "base/units.h"
#include "ops/ops.h"
#include "output/terminal.h"
#include "output/wording.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_CANDIDATE_COLUMNS = 12, MAX_PLUGIN_COLUMNS = 3 };

enum style winner_style(enum winner winner)
{
    return winner == WINNER_CPU ? STYLE_CPU : winner == WINNER_GPU ? STYLE_GPU : STYLE_PLAIN;
}

static void add_size(struct table *table, const struct race_key *key)
{
    table_addf(table, STYLE_PLAIN, "%.0" PRId64, key->size);
}

static void add_side(struct table *table, const struct measurement *row)
{
    table_add(table, STYLE_PLAIN, time_words(row).text);
    table_add(table, STYLE_PLAIN, readable_seconds(row ? row->time_p99_s : NAN).text);
    table_add(table, STYLE_PLAIN, readable_number(row ? rate_of(row) : NAN).text);
}

static void add_speedup(struct table *table, const struct verdict *verdict)
{
    table_add(table, winner_style(verdict->winner), factor_text(verdict->speedup.value).text);
}

static struct phrase winner_cell(const struct verdict *verdict)
{
    if (verdict->winner == WINNER_UNMEASURED) {
        const struct measurement *only = verdict->cpu ? verdict->cpu : verdict->gpu;
        return only ? phrase_of("no rival for %s", candidate_words(only).text) : phrase_of("-");
    }
    if (!is_decisive(verdict->winner))
        return phrase_of("%s (%s to %s)", word_at(WINNER_WORDS, (int)verdict->winner).text,
                         readable_number(verdict->speedup.low).text,
                         readable_number(verdict->speedup.high).text);
    const bool is_cpu = verdict->winner == WINNER_CPU;
    return phrase_of("%s: %s", is_cpu ? "CPU" : "GPU",
                     candidate_words(is_cpu ? verdict->cpu : verdict->gpu).text);
}

/* The user's own backends get columns of their own where their side has other backends too. */
struct plugin_columns {
    const char *name[MAX_PLUGIN_COLUMNS];
    xo_side side[MAX_PLUGIN_COLUMNS];
    size_t count;
};

static struct plugin_columns plugin_columns(const struct curve *curve)
{
    struct plugin_columns columns = {0};
    for (xo_side side = XO_CPU; side <= XO_GPU; side++) {
        const struct backend_names backends = curve_backends(curve, side);
        for (size_t i = 0; i < backends.count && backends.count > 1; i++) {
            if (backends.info[i]->kind != XO_USER_CODE || columns.count == MAX_PLUGIN_COLUMNS)
                continue;
            columns.name[columns.count] = backends.name[i];
            columns.side[columns.count++] = side;
        }
    }
    return columns;
}

/* A CPU backend has no speed-up, so that column stays empty and is left out. */
static void add_plugins(struct table *table, const struct race *race,
                        const struct plugin_columns *columns)
{
    for (size_t i = 0; i < columns->count; i++) {
        const struct measurement *row = race_leader(race, columns->side[i], columns->name[i]);
        const struct verdict verdict =
            race_verdict(race, columns->side[i] == XO_GPU ? columns->name[i] : NO_BACKEND);
        table_add(table, STYLE_PLAIN, time_words(row).text);
        add_speedup(table, &verdict);
    }
}

static void print_verdict_table(const struct terminal *terminal, const struct curve *curve)
{
    const char *unit = curve_rate_unit(curve);
    const struct plugin_columns plugins = plugin_columns(curve);
    const bool has_plain = curve_has_plain_calls(curve);
    struct phrase alignments = phrase_of("rrrRrrRrr");
    struct table table = {.alignments = alignments.text};
    table_add_headings(
        &table,
        phrase_of("N, CPU time, p99, %s, GPU time, p99, %s, speed-up, plain calls", unit, unit)
            .text);
    for (size_t i = 0; i < plugins.count; i++) {
        phrase_add(&alignments, "rR");
        table_addf(&table, STYLE_FAINT, "%s time", plugins.name[i]);
        table_addf(&table, STYLE_FAINT, "%s only", plugins.name[i]);
    }
    phrase_add(&alignments, "l");
    table_add_headings(&table, "winner");
    for (size_t i = 0; i < curve->race_count; i++) {
        const struct race *race = curve->races[i];
        const struct verdict best = race_verdict(race, BEST_BACKEND);
        const struct verdict plain = race_verdict(race, has_plain ? PLAIN_BACKEND : NO_BACKEND);
        add_size(&table, &race->key);
        add_side(&table, best.cpu);
        add_side(&table, best.gpu);
        add_speedup(&table, &best);
        add_speedup(&table, &plain);
        add_plugins(&table, race, &plugins);
        table_add(&table, winner_style(best.winner), winner_cell(&best).text);
    }
    table_print(&table, terminal, true);
}

/* For an operation with no verdict: a column for each candidate that has a time. */
static void print_overhead_table(const struct terminal *terminal, const struct curve *curve)
{
    struct measurement columns[MAX_CANDIDATE_COLUMNS];
    struct race known = {.rows = columns};
    for (size_t i = 0; i < curve->race_count; i++)
        for (const struct measurement *row = curve->races[i]->rows;
             row < curve->races[i]->rows + curve->races[i]->row_count; row++)
            if (row->status == XO_OK && !race_row(&known, row) &&
                known.row_count < MAX_CANDIDATE_COLUMNS)
                columns[known.row_count++] = *row;
    if (known.row_count == 0) {
        print_paragraph(terminal, STYLE_PLAIN, 2, min_times_words(curve).text);
        return;
    }
    char alignments[MAX_CANDIDATE_COLUMNS + 3] = "";
    struct table table = {.alignments = memset(alignments, 'r', known.row_count + 2)};
    table_add_headings(&table, "N");
    for (size_t column = 0; column < known.row_count; column++)
        table_add(&table, STYLE_FAINT, candidate_words(&columns[column]).text);
    table_add_headings(&table, "best GB/s");
    for (size_t i = 0; i < curve->race_count; i++) {
        const struct measurement *best = race_leader(curve->races[i], XO_GPU, BEST_BACKEND);
        add_size(&table, &curve->races[i]->key);
        for (size_t column = 0; column < known.row_count; column++) {
            const struct measurement *row = race_row(curve->races[i], &columns[column]);
            table_add(&table, row == best ? STYLE_BOLD : STYLE_PLAIN, time_words(row).text);
        }
        table_add(&table, STYLE_PLAIN, readable_number(best ? best->gb_per_s : NAN).text);
    }
    table_print(&table, terminal, true);
}

void print_race_table(const struct terminal *terminal, const struct curve *curve)
{
    const bool has_verdict = operation_has_verdict(curve_key(curve)->problem.op);
    (has_verdict ? print_verdict_table : print_overhead_table)(terminal, curve);
}

struct pairings shown_pairings(const struct curve *curve, xo_side side)
{
    const struct pairings pairings = curve_pairings(curve, side);
    for (const struct pairing *pair = pairings.item; pair < pairings.item + pairings.count; pair++)
        if (side == XO_CPU ? ranks_cpu(curve) || curve_backends(curve, XO_GPU).count == 0
                           : strcmp(pair->method->backend, pair->baseline->backend) == 0 ||
                                 (pair->method->info.kind == XO_LIBRARY &&
                                  pair->baseline->info.kind == XO_LIBRARY))
            return pairings;
    return (struct pairings){0};
}

static struct phrase method_words(const struct measurement *row)
{
    struct phrase words = phrase_of("%s", row->info.title);
    phrase_join(&words, " ", row->setting.method);
    return words;
}

struct phrase pairing_words(struct pairing pairing)
{
    return phrase_of("%s ÷ %s", method_words(pairing.method).text,
                     method_words(pairing.baseline).text);
}

static void add_ratio(struct table *table, const struct race *race, struct pairing pairing)
{
    const struct estimate ratio = pairing_ratio(race, pairing);
    const struct phrase words =
        phrase_of("%s× (%s to %s)", readable_number(ratio.value).text,
                  readable_number(ratio.low).text, readable_number(ratio.high).text);
    table_add(table, is_decisive(winner_of(ratio, race->tie)) ? STYLE_PLAIN : STYLE_FAINT,
              isnan(ratio.value) ? "-" : words.text);
}

static void print_side_ranking(const struct terminal *terminal, const struct curve *curve,
                               xo_side side)
{
    const struct pairings pairings = shown_pairings(curve, side);
    if (pairings.count == 0)
        return;
    print_paragraphf(terminal, STYLE_BOLD, 2,
                     "On the %s, one way's time over another's:", side == XO_CPU ? "CPU" : "GPU");
    char alignments[2 * MAX_RANKED + 4] = "rl";
    memset(alignments + 2, 'r', pairings.count + 1);
    struct table table = {.alignments = alignments};
    table_add_headings(&table, "N, fastest, time");
    for (size_t i = 0; i < pairings.count; i++)
        table_add(&table, STYLE_FAINT, pairing_words(pairings.item[i]).text);
    for (size_t i = 0; i < curve->race_count; i++) {
        const struct race *race = curve->races[i];
        const struct ranking ranking = race_ranking(race, side);
        if (ranking.count < 2)
            continue;
        add_size(&table, &race->key);
        const bool is_clear = is_decisive(winner_of(
            pairing_ratio(race, (struct pairing){ranking.row[1], ranking.row[0]}), race->tie));
        table_add(
            &table, side == XO_CPU ? STYLE_CPU : STYLE_GPU,
            phrase_of("%s%s", method_words(ranking.row[0]).text, is_clear ? "" : " (not clearly)")
                .text);
        table_add(&table, STYLE_PLAIN, time_words(ranking.row[0]).text);
        for (size_t j = 0; j < pairings.count; j++)
            add_ratio(&table, race, pairings.item[j]);
    }
    table_print(&table, terminal, true);
}

void print_ranking(const struct terminal *terminal, const struct curve *curve)
{
    print_side_ranking(terminal, curve, XO_CPU);
    print_side_ranking(terminal, curve, XO_GPU);
}
