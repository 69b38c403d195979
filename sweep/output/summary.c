#include "output/summary.h"

#include "analysis/curves.h"
#include "analysis/deadline.h"
#include "ops/ops.h"
#include "output/chart/axis.h"
#include "output/deadlines.h"
#include "output/terminal.h"
#include "output/winner_bands.h"
#include "output/wording.h"

#include <inttypes.h>

/* The share of the bar that a range needs for its name to fit on a phone. */
static const double NAMED_SHARE = 0.16;

/* Who wins where along a curve: a bar in the charts' colours. Only HTML has it. */
static void print_winner_bar(const struct terminal *terminal, const struct curve *curve)
{
    static const char *const NAMES[] = {"CPU", "GPU", "tie", "?", ""};
    const size_t last = curve->race_count - 1;
    if (terminal->markup != MARKUP_HTML || last == 0)
        return;
    const struct axis sizes = {race_cell(curve, 0).low, race_cell(curve, last).high};
    fprintf(terminal->out, "<div class=\"strip\" aria-hidden=\"true\">%" PRId64 "<div>",
            curve->races[0]->key.size);
    const struct winner_bands bands = winner_bands_of(curve, sizes);
    for (size_t i = 0; i < bands.count; i++) {
        const enum winner winner = bands.items[i].winner;
        const double share = axis_share(sizes, bands.items[i].sizes);
        fprintf(terminal->out, "<span class=\"%s\" style=\"width:%.2f%%\">%s</span>",
                word_at(WINNER_WORDS, (int)winner).text, 100 * share,
                share >= NAMED_SHARE && !bands.items[i].is_interval ? NAMES[winner] : "");
    }
    fprintf(terminal->out, "</div>%" PRId64 "</div>\n", curve->races[last]->key.size);
}

/* A candidate that declined is reported only if its side has no time at all. */
static struct phrase failures_of(const struct race *race, const struct machine *machine)
{
    struct phrase words = {""};
    const char *last_note = machine->no_gpu_reason;
    for (const struct measurement *row = race->rows; row < race->rows + race->row_count; row++) {
        const bool is_reported = row->status == XO_UNSUPPORTED
                                     ? race_leader(race, row->side, BEST_BACKEND) == NULL
                                     : row->status != XO_OK;
        if (is_reported &&
            (measurement_is_fault(row) || strcmp(row->notes.remarks, last_note) != 0))
            phrase_join(&words, ". ", failure_words(row).text);
        last_note = is_reported ? row->notes.remarks : last_note;
    }
    return words;
}

/* Whether the GPU has only a placeholder, and all is well on the CPU. */
static bool lacks_only_gpu_rows(const struct race *race)
{
    for (const struct measurement *row = race->rows; row < race->rows + race->row_count; row++)
        if (row->side == XO_GPU ? !measurement_is_placeholder(row) : row->status > XO_UNSUPPORTED)
            return false;
    return race_leader(race, XO_CPU, BEST_BACKEND) != NULL;
}

/* The sizes that a recording lacks get one sentence together. */
static void print_unrecorded(const struct terminal *terminal, const struct curve *curve,
                             const struct machine *machine)
{
    enum { MAX_NAMED = 8 };
    struct phrase sizes = {""}, why = {""};
    for (size_t i = 0, count = 0; i < curve->race_count; i++) {
        if (!lacks_only_gpu_rows(curve->races[i]))
            continue;
        if (count++ == 0)
            why = failures_of(curve->races[i], machine);
        if (count <= MAX_NAMED + 1)
            phrase_join(
                &sizes, ", ",
                count > MAX_NAMED ? "…" : phrase_of("%.0" PRId64, curve->races[i]->key.size).text);
    }
    if (why.text[0] != '\0')
        print_paragraphf(terminal, STYLE_WARNING, 2, "%s%s%s%s", sizes.text[0] ? "N = " : "",
                         sizes.text, sizes.text[0] ? ": " : "", why.text);
}

static void print_failures(const struct terminal *terminal, const struct curve *curve,
                           const struct machine *machine)
{
    if (machine->is_gpu_recorded)
        print_unrecorded(terminal, curve, machine);
    for (size_t first = 0, end = 0; first < curve->race_count; first = end) {
        const struct phrase failures = failures_of(curve->races[first], machine);
        end = first + 1;
        while (end < curve->race_count &&
               strcmp(failures_of(curve->races[end], machine).text, failures.text) == 0)
            end++;
        struct phrase line = {""};
        if (curve->races[first]->key.size > 0)
            line = phrase_of("N = %" PRId64, curve->races[first]->key.size);
        if (end > first + 1)
            phrase_add(&line, " to %" PRId64, curve->races[end - 1]->key.size);
        phrase_join(&line, ": ", failures.text);
        if (failures.text[0] != '\0' &&
            !(machine->is_gpu_recorded && lacks_only_gpu_rows(curve->races[first])))
            print_paragraph(terminal, STYLE_WARNING, 2, line.text);
    }
    print_paragraph(terminal, STYLE_WARNING, 2, caveat_words(curve).text);
}

static struct phrase outcome_words(const struct curve *curve, const char *backend)
{
    const struct verdict only = race_verdict(curve->races[0], backend);
    return curve->race_count == 1 ? verdict_words(&only, curve->races[0]->tie)
                                  : fit_words(curve, backend);
}

static void print_each_backend(const struct terminal *terminal, const struct curve *curve,
                               bool is_brief_list)
{
    const struct backend_names backends = curve_backends(curve, XO_GPU);
    for (size_t i = 0; i < backends.count && (backends.count > 1 || has_hand_tuned_cpu(curve)); i++)
        if (!is_brief_list || is_always_shown(backends.info[i]))
            print_paragraphf(terminal, STYLE_PLAIN, 4, "with %s: %s",
                             alone_words(curve, backends.info[i]).text,
                             outcome_words(curve, backends.name[i]).text);
}

/* `subject` may be empty. */
static void print_sentences(const struct terminal *terminal, const struct curve *curve,
                            const char *subject, bool is_brief_list)
{
    if (!has_both_sides(curve))
        return;
    const struct phrase tuned = outcome_words(curve, BEST_BACKEND);
    const bool has_plain = curve_has_plain_calls(curve);
    const struct phrase plain = has_plain ? outcome_words(curve, PLAIN_BACKEND) : tuned;
    const bool differs = strcmp(plain.text, tuned.text) != 0;
    const char *lead = differs ? PLAIN_WORDS : has_plain ? PLAIN_WORDS " or tuned" : TUNED_WORDS;
    if (subject[0] != '\0')
        print_paragraphf(terminal, STYLE_BOLD, 2, "%s, %s: %s", subject, lead, plain.text);
    else
        print_paragraphf(terminal, STYLE_BOLD, 2, "%s: %s", capitalised(lead).text, plain.text);
    if (differs)
        print_paragraphf(terminal, STYLE_BOLD, 2, "%s: %s", capitalised(TUNED_WORDS).text,
                         tuned.text);
    print_each_backend(terminal, curve, is_brief_list);
}

static void print_footnotes(const struct terminal *terminal, const struct curve *curve,
                            const struct machine *machine)
{
    const struct backend_names backends = curve_backends(curve, XO_GPU),
                               cpus = curve_backends(curve, XO_CPU);
    for (size_t i = 0; i < cpus.count; i++)
        print_paragraph(terminal, STYLE_FAINT, 2, price_words(curve, cpus.name[i]).text);
    for (size_t i = 0; i < backends.count; i++)
        print_paragraph(terminal, STYLE_FAINT, 2, price_words(curve, backends.name[i]).text);
    struct phrase footnote = includes_words(curve_key(curve));
    if (machine->is_gpu_recorded)
        phrase_add(&footnote, " GPU times: %s; ~ marks an estimate.", gpu_words(machine).text);
    if (backends.count > 0)
        print_paragraph(terminal, STYLE_FAINT, 2, footnote.text);
}

/* A document does not repeat a sweep's name that is just its operation's. */
static struct phrase heading_words(const struct terminal *terminal, const struct race_key *key,
                                   bool of_map)
{
    const struct phrase subject = with_scenario(of_map ? map_words(key) : curve_words(key), key);
    if (terminal->markup != MARKUP_NONE && strcmp(key->sweep, key->problem.op) == 0)
        return subject;
    return phrase_of("[%s] %s", key->sweep, subject.text);
}

/* With GPU candidates alone, the ranking is shown in place of the verdicts. */
static bool is_gpu_only(const struct curve *curve)
{
    return curve_backends(curve, XO_CPU).count == 0 && shown_pairings(curve, XO_GPU).count > 0;
}

/* A map with verdicts gets a sentence for each P in place of a table: its picture has the rest. */
static bool is_brief(const struct curve *curve)
{
    const struct race_key *key = curve_key(curve);
    return key->size2 != 0 && operation_has_verdict(key->problem.op) &&
           curve_backends(curve, XO_GPU).count > 0;
}

static void print_curve_heading(const struct terminal *terminal, const struct curves *curves,
                                const struct curve *curve)
{
    const struct race_key *key = curve_key(curve);
    if (!is_brief(curve) || curve == curves->items || compare_maps(curve_key(curve - 1), key) != 0)
        print_heading(terminal, heading_words(terminal, key, is_brief(curve)).text);
}

static void print_curve(const struct terminal *terminal, const struct curves *curves, size_t index,
                        const struct machine *machine)
{
    const struct curve *curve = &curves->items[index];
    const struct race_key *key = curve_key(curve);
    const bool is_whole = !is_brief(curve);
    print_curve_heading(terminal, curves, curve);
    if (is_whole && !is_gpu_only(curve))
        print_race_table(terminal, curve);
    print_sentences(terminal, curve, is_whole ? "" : curve_words(key).text, key->size2 != 0);
    print_failures(terminal, curve, machine);
    if (is_whole)
        print_tails(terminal, curve);
    print_deadline_answers(terminal, curve, 2);
    if (is_whole)
        print_ranking(terminal, curve);
    if (is_whole || index + 1 == curves->count || compare_maps(curve_key(curve + 1), key) != 0)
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

static bool has_remarks(const struct curve *curve, const struct machine *machine)
{
    for (size_t i = 0; i < curve->race_count; i++)
        if (failures_of(curve->races[i], machine).text[0] != '\0')
            return true;
    return caveat_words(curve).text[0] != '\0';
}

void print_brief_summary(const struct terminal *terminal, const struct curves *curves,
                         const struct machine *machine)
{
    enum { MAX_WITHOUT_VERDICT = 12 };
    size_t without_verdict = 0;
    print_machine(terminal, machine);
    for (const struct curve *curve = curves->items; curve < curves->items + curves->count;
         curve++) {
        const bool has_verdict = has_both_sides(curve);
        without_verdict += !has_verdict;
        if (!has_remarks(curve, machine) && !curve_has_deadline(curve) &&
            (has_verdict || without_verdict > MAX_WITHOUT_VERDICT))
            continue;
        print_heading(terminal, heading_words(terminal, curve_key(curve), false).text);
        print_paragraph(terminal, STYLE_PLAIN, 2, has_verdict ? "" : min_times_words(curve).text);
        print_deadline_answers(terminal, curve, 2);
        print_failures(terminal, curve, machine);
    }
    if (without_verdict > MAX_WITHOUT_VERDICT)
        print_paragraphf(terminal, STYLE_PLAIN, 0,
                         "In all, %zu curves have times on one side only.", without_verdict);
}

static bool wins_somewhere(const struct curve *curve, const char *backend)
{
    for (size_t i = 0; i < curve->race_count; i++) {
        const struct verdict best = race_verdict(curve->races[i], BEST_BACKEND);
        if (best.winner == WINNER_GPU && strcmp(best.gpu->backend, backend) == 0)
            return true;
    }
    return false;
}

/* Which backends the GPU wins with, and their drawbacks. */
static void print_winning_backends(const struct terminal *terminal, const struct curve *curve)
{
    const struct backend_names backends = curve_backends(curve, XO_GPU);
    struct phrase names = {""};
    for (size_t i = 0; i < backends.count; i++)
        if (wins_somewhere(curve, backends.name[i]))
            phrase_join(&names, ", ", backends.info[i]->title);
    if (names.text[0] != '\0' && backends.count > 1 && curve->race_count > 1)
        print_paragraphf(terminal, STYLE_FAINT, 2, "Fastest where the GPU wins: %s", names.text);
    for (size_t i = 0; i < backends.count; i++)
        if (wins_somewhere(curve, backends.name[i]))
            print_paragraph(terminal, STYLE_FAINT, 2, price_words(curve, backends.name[i]).text);
}

static void print_outcome(const struct terminal *terminal, const struct curve *curve)
{
    if (is_gpu_only(curve)) {
        print_ranking(terminal, curve);
    } else if (!operation_has_verdict(curve_key(curve)->problem.op) && curve->race_count == 1) {
        print_race_table(terminal, curve);
    } else if (!has_both_sides(curve)) {
        print_paragraph(terminal, STYLE_BOLD, 2, min_times_words(curve).text);
    } else if (is_brief(curve)) {
        print_winner_bar(terminal, curve);
        print_sentences(terminal, curve, curve_words(curve_key(curve)).text, true);
    } else {
        print_winner_bar(terminal, curve);
        print_sentences(terminal, curve, "", true);
        print_winning_backends(terminal, curve);
    }
}

void print_summary_verdicts(const struct terminal *terminal, const struct curves *curves,
                            const struct machine *machine)
{
    if (curves->count > 1)
        print_summary_table(terminal, curves);
    for (size_t i = 0; i < curves->count; i++) {
        print_curve_heading(terminal, curves, &curves->items[i]);
        print_outcome(terminal, &curves->items[i]);
        print_deadline_answers(terminal, &curves->items[i], 2);
        print_failures(terminal, &curves->items[i], machine);
    }
    print_paragraph(terminal, STYLE_FAINT, 0, own_code_words(curves).text);
}

void print_summary_tables(const struct terminal *terminal, const struct curves *curves,
                          const struct machine *machine)
{
    for (size_t i = 0; i < curves->count; i++) {
        const struct curve *curve = &curves->items[i];
        print_heading_at(terminal, LEVEL_FOLD,
                         heading_words(terminal, curve_key(curve), false).text);
        print_race_table(terminal, curve);
        print_sentences(terminal, curve, "", false);
        print_tails(terminal, curve);
        if (!is_gpu_only(curve))
            print_ranking(terminal, curve);
        print_footnotes(terminal, curve, machine);
        print_fold_end(terminal);
    }
}
