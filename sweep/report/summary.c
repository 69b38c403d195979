#include "report/summary.h"

#include "base/units.h"
#include "ops/ops.h"
#include "report/ranking_table.h"
#include "report/wording.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_CANDIDATE_COLUMNS = 12 };

void print_machine(const struct terminal *terminal, const struct machine *machine)
{
    if (machine->label[0] != '\0')
        print_paragraph(terminal, STYLE_PLAIN, 0, phrase_of("Run: %s", machine->label).text);
    print_paragraph(terminal, STYLE_PLAIN, 0, phrase_of("CPU: %s", cpu_words(machine).text).text);
    struct phrase gpu =
        phrase_of("GPU: %s", machine->gpu[0] ? gpu_words(machine).text : "none measured");
    if (machine->no_gpu_reason[0] != '\0')
        phrase_add(&gpu, " (%s%s)", machine->gpu[0] ? "here, " : "", machine->no_gpu_reason);
    if (machine->gpu[0] == '\0')
        phrase_add(&gpu, "; --gpu-from results/h100 races this CPU against a recorded one");
    print_paragraph(terminal, STYLE_PLAIN, 0, gpu.text);
}

enum style winner_style(enum winner winner)
{
    return winner == WINNER_CPU ? STYLE_CPU : winner == WINNER_GPU ? STYLE_GPU : STYLE_PLAIN;
}

static void add_size(struct table *table, const struct race_key *key)
{
    table_add(table, STYLE_PLAIN, phrase_of("%.0" PRId64, key->size).text);
}

static void add_side(struct table *table, const struct measurement *row)
{
    table_add(table, STYLE_PLAIN, readable_seconds(row ? row->time_s.value : NAN).text);
    table_add(table, STYLE_PLAIN, readable_seconds(row ? row->time_p99_s : NAN).text);
    table_add(table, STYLE_PLAIN, readable_number(row ? rate_of(row) : NAN).text);
}

static void add_speedup(struct table *table, const struct verdict *verdict)
{
    const double speedup = verdict->speedup.value;
    table_add(table, winner_style(verdict->winner),
              isnan(speedup) ? "-" : phrase_of("%s×", readable_number(speedup).text).text);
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

static void print_race_table(const struct terminal *terminal, const struct curve *curve)
{
    const struct backend_names backends = curve_backends(curve, XO_GPU);
    const char *vendor = NULL, *unit = curve_rate_unit(curve);
    for (size_t i = 0; i < backends.count && backends.count > 1 && vendor == NULL; i++)
        vendor = is_vendor_library(backends.name[i]) ? backends.name[i] : NULL;
    struct table table = {.alignments = "rrrRrrRrRl"};
    table_add_headings(
        &table, phrase_of("N, CPU time, p99, %s, GPU time, p99, %s, speed-up, %s only, winner",
                          unit, unit, vendor ? backend_title(vendor) : "")
                    .text);
    for (size_t i = 0; i < curve->race_count; i++) {
        const struct race *race = curve->races[i];
        const struct verdict best = race_verdict(race, BEST_BACKEND);
        const struct verdict plain = race_verdict(race, vendor ? vendor : NO_BACKEND);
        add_size(&table, &race->key);
        add_side(&table, best.cpu);
        add_side(&table, best.gpu);
        add_speedup(&table, &best);
        add_speedup(&table, &plain);
        table_add(&table, winner_style(best.winner), winner_cell(&best).text);
    }
    table_print(&table, terminal, true);
}

/* For an operation with no verdict: a column for each candidate that has a time. */
static void print_overhead_table(const struct terminal *terminal, const struct curve *curve)
{
    struct measurement columns[MOST_CANDIDATE_COLUMNS];
    struct race known = {.rows = columns};
    for (size_t i = 0; i < curve->race_count; i++)
        for (const struct measurement *row = curve->races[i]->rows;
             row < curve->races[i]->rows + curve->races[i]->row_count; row++)
            if (row->status == XO_OK && !race_row(&known, row) &&
                known.row_count < MOST_CANDIDATE_COLUMNS)
                columns[known.row_count++] = *row;
    if (known.row_count == 0)
        return;
    char alignments[MOST_CANDIDATE_COLUMNS + 3] = "";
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
            table_add(&table, row == best ? STYLE_BOLD : STYLE_PLAIN,
                      readable_seconds(row ? row->time_s.value : NAN).text);
        }
        table_add(&table, STYLE_PLAIN, readable_number(best ? best->gb_per_s : NAN).text);
    }
    table_print(&table, terminal, true);
}

/* That a candidate declined is news only where its side is left with no time. */
static struct phrase trouble_of(const struct race *race, const struct machine *machine)
{
    struct phrase words = {""};
    const char *last_note = machine->no_gpu_reason;
    for (const struct measurement *row = race->rows; row < race->rows + race->row_count; row++) {
        const bool is_news = row->status == XO_UNSUPPORTED
                                 ? race_leader(race, row->side, BEST_BACKEND) == NULL
                                 : row->status != XO_OK;
        if (is_news && (measurement_is_fault(row) || strcmp(row->note, last_note) != 0))
            phrase_join(&words, ". ", failure_words(row).text);
        last_note = is_news ? row->note : last_note;
    }
    return words;
}

static void print_troubles(const struct terminal *terminal, const struct curve *curve,
                           const struct machine *machine)
{
    for (size_t first = 0, end = 0; first < curve->race_count; first = end) {
        const struct phrase trouble = trouble_of(curve->races[first], machine);
        end = first + 1;
        while (end < curve->race_count &&
               strcmp(trouble_of(curve->races[end], machine).text, trouble.text) == 0)
            end++;
        struct phrase line = {""};
        if (curve->races[first]->key.size > 0)
            line = phrase_of("N = %" PRId64, curve->races[first]->key.size);
        if (end > first + 1)
            phrase_add(&line, " to %" PRId64, curve->races[end - 1]->key.size);
        phrase_join(&line, ": ", trouble.text);
        if (trouble.text[0] != '\0')
            print_paragraph(terminal, STYLE_PLAIN, 2, line.text);
    }
}

static struct phrase outcome_words(const struct curve *curve, const char *backend)
{
    const struct verdict only = race_verdict(curve->races[0], backend);
    return curve->race_count == 1 ? verdict_words(&only, curve->races[0]->tie)
                                  : ranges_words(curve, backend);
}

/* The best of the GPU's backends first, and then each alone. On a map there is room only for the
 * vendor's. */
static void print_sentences(const struct terminal *terminal, const struct curve *curve,
                            const char *subject)
{
    const struct backend_names backends = curve_backends(curve, XO_GPU);
    if (backends.count == 0 || curve_backends(curve, XO_CPU).count == 0)
        return;
    const char *leading = backends.count == 1 ? backends.name[0] : BEST_BACKEND;
    print_paragraph(terminal, STYLE_BOLD, 2,
                    phrase_of("%s: %s", subject, outcome_words(curve, leading).text).text);
    for (size_t i = 0; i < backends.count && backends.count > 1; i++)
        if (curve_key(curve)->size2 == 0 || is_vendor_library(backends.name[i]))
            print_paragraph(terminal, STYLE_PLAIN, 4,
                            phrase_of("with %s only: %s", backend_title(backends.name[i]),
                                      outcome_words(curve, backends.name[i]).text)
                                .text);
}

static void print_footnotes(const struct terminal *terminal, const struct curve *curve,
                            const struct machine *machine)
{
    const struct backend_names backends = curve_backends(curve, XO_GPU);
    for (size_t i = 0; i < backends.count; i++)
        print_paragraph(terminal, STYLE_FAINT, 2, price_words(curve, backends.name[i]).text);
    struct phrase footnote = includes_words(curve_key(curve));
    if (machine->is_gpu_recorded)
        phrase_add(&footnote, " GPU times: %s; only recorded sizes can narrow a crossover.",
                   gpu_words(machine).text);
    if (backends.count > 0)
        print_paragraph(terminal, STYLE_FAINT, 2, footnote.text);
}

static struct phrase with_scenario(struct phrase subject, const struct race_key *key)
{
    phrase_join(&subject, ", ", scenario_words(key).text);
    return subject;
}

/* A map with verdicts gets a sentence for each P in place of a table: its picture has the rest. */
static void print_curve(const struct terminal *terminal, const struct curves *curves, size_t index,
                        const struct machine *machine)
{
    const struct curve *curve = &curves->items[index];
    const struct race_key *key = curve_key(curve);
    const bool has_verdict = operation_has_verdict(key->problem.op);
    const bool is_brief = key->size2 != 0 && has_verdict && curve_backends(curve, XO_GPU).count > 0;
    const struct phrase subject = with_scenario(is_brief ? map_words(key) : curve_words(key), key);
    if (!is_brief || index == 0 || compare_maps(curve_key(curve - 1), key) != 0) {
        fputc('\n', terminal->out);
        print_paragraph(terminal, STYLE_BOLD, 0,
                        phrase_of("[%s] %s", key->sweep, subject.text).text);
    }
    /* A race among GPU candidates alone is told by its ranking. */
    const bool is_gpu_only =
        curve_backends(curve, XO_CPU).count == 0 && shown_pairings(curve).count > 0;
    if (!is_brief && !is_gpu_only)
        (has_verdict ? print_race_table : print_overhead_table)(terminal, curve);
    print_sentences(terminal, curve, is_brief ? curve_words(key).text : subject.text);
    print_troubles(terminal, curve, machine);
    print_paragraph(terminal, STYLE_PLAIN, 2, caveat_words(curve).text);
    if (!is_brief)
        print_ranking(terminal, curve);
    if (!is_brief || index + 1 == curves->count || compare_maps(curve_key(curve + 1), key) != 0)
        print_footnotes(terminal, curve, machine);
}

void print_summary(const struct terminal *terminal, const struct curves *curves,
                   const struct machine *machine)
{
    print_machine(terminal, machine);
    print_paragraph(terminal, STYLE_FAINT, 0, own_code_words(curves).text);
    for (size_t i = 0; i < curves->count; i++)
        print_curve(terminal, curves, i, machine);
}
