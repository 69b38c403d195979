#include "commands/ask/answer.h"

#include "base/memory.h"
#include "base/units.h"
#include "ops/ops.h"
#include "output/deadlines.h"
#include "output/summary.h"
#include "output/wording.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define REASONS                                                                                    \
    ", for lack of time (see --within), since not recorded, since one side cannot run it, since "  \
    "it would take too long"

static int by_time(const void *a, const void *b)
{
    const struct measurement *left = a, *right = b;
    if (left->status != right->status || left->status != XO_OK)
        return (int)left->status - (int)right->status;
    return ORDER(left->time_s.value, right->time_s.value);
}

static struct phrase share_words(struct share share)
{
    const char *bound = share.bound == BOUND_LINK ? "the link's" : "the memory's";
    if (isnan(share.fraction))
        return phrase_of("-");
    if (share.fraction > 1.05)
        return phrase_of("%.1f× %s (%s the cache)", share.fraction, bound,
                         share.is_cached ? "the data fits" : "part of the data is in");
    const double percent = 100 * share.fraction;
    return phrase_of("%.*f%% of %s", percent < 0.095 ? 2 : percent < 9.5 ? 1 : 0, percent, bound);
}

static void add_candidate(struct table *table, const struct race *race,
                          const struct measurement *row, const struct limits *limits)
{
    const struct estimate time_s = row->time_s;
    const double spread = fmax(time_s.high / time_s.value - 1, 1 - time_s.low / time_s.value);
    const char *too_wide = measurement_is_estimated(row) ? "rough" : "erratic";
    table_add(table, row->side == XO_CPU ? STYLE_CPU : STYLE_GPU,
              row->side == XO_CPU ? "CPU" : "GPU");
    const struct phrase cells[] = {
        candidate_words(row),
        readable_seconds(time_s.value),
        spread < 1 ? phrase_of("±%.0f%%", 100 * spread) : phrase_of("%s", too_wide),
        readable_seconds(row->time_p99_s),
        row->iterations > 0 ? phrase_of("%" PRId64, row->iterations) : phrase_of("-"),
        readable_number(rate_of(row)),
        readable_number(row->gb_per_s),
        share_words(share_of_limit(race, row, crossing_bytes(&race->key, row->side), limits)),
    };
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        table_add(table, STYLE_PLAIN, cells[i].text);
}

/* Whether every setting of the row's backend declined, and for the same reason. */
static bool backend_declined(const struct race *race, const struct measurement *row)
{
    for (const struct measurement *other = race->rows; other < race->rows + race->row_count;
         other++)
        if (strcmp(other->backend, row->backend) == 0 &&
            (other->status != XO_UNSUPPORTED || measurement_is_cut_short(other) ||
             strcmp(other->notes.remarks, row->notes.remarks) != 0))
            return false;
    return row->notes.remarks[0] != '\0';
}

/* A missing side is told beside the verdict. So is a candidate that declined with a caveat, where
 * that matters. */
static void print_failures(const struct terminal *terminal, const struct race *race)
{
    struct phrase declined = {""};
    for (const struct measurement *row = race->rows; row < race->rows + race->row_count; row++) {
        if (row->status == XO_OK || measurement_is_cut_short(row) ||
            measurement_is_placeholder(row) ||
            (row->status == XO_UNSUPPORTED && has_caveats(&row->notes)) ||
            word_index(declined.text, row->backend) >= 0)
            continue;
        struct phrase words = failure_words(row);
        if (backend_declined(race, row)) {
            phrase_join(&declined, ", ", row->backend);
            words = phrase_of("%s declined: %s", row->info.title, row->notes.remarks);
        }
        print_paragraph(terminal, STYLE_FAINT, 2, words.text);
    }
}

static void print_candidates(const struct terminal *terminal, const struct race *race,
                             const struct limits *limits)
{
    struct measurement *rows = allocate_zeroed(race->row_count, sizeof *rows);
    memcpy(rows, race->rows, race->row_count * sizeof *rows);
    qsort(rows, race->row_count, sizeof *rows, by_time);
    struct table table = {.alignments = "llrrrRRRl"};
    table_add_headings(&table,
                       phrase_of(", candidate, time, , p99, calls, %s, GB/s, share of bandwidth",
                                 curve_rate_unit(&(struct curve){&race, 1}))
                           .text);
    for (size_t i = 0; i < race->row_count && rows[i].status == XO_OK; i++)
        add_candidate(&table, race, &rows[i], limits);
    table_print(&table, terminal, true);
    print_failures(terminal, race);
    free(rows);

    const double gb_per_s[] = {limits->host_gb_per_s, limits->gpu_gb_per_s, limits->link_gb_per_s};
    struct phrase known = {""};
    for (int bound = 0; bound < (int)COUNT_OF(gb_per_s); bound++)
        if (!isnan(gb_per_s[bound]))
            phrase_joinf(&known, ", ", "%s %s GB/s", word_at(BOUND_WORDS, bound).text,
                         readable_number(gb_per_s[bound]).text);
    if (known.text[0] != '\0' && isnan(limits->gpu_gb_per_s) &&
        race_leader(race, XO_GPU, BEST_BACKEND))
        phrase_add(&known, "; the GPU's cannot be measured here");
    if (known.text[0] != '\0')
        print_paragraphf(terminal, STYLE_FAINT, 2, "Bandwidth, as measured: %s.", known.text);
}

static void print_phases(const struct terminal *terminal, const struct measurement *row)
{
    struct phrase parts = {""};
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        if (row->phase_s[phase] > 0)
            phrase_joinf(&parts, " + ", "%s %s",
                         word_at("upload, launch and wait, compute, download", phase).text,
                         readable_seconds(row->phase_s[phase]).text);
    const char *aside =
        row->setting.transfer == TRANSFER_MAPPED ? " (the kernel itself crosses the link)" : "";
    const char *instead = row->setting.has_launch ? "; its phases were not recorded"
                                                  : " = one step, from host memory to host memory";
    print_paragraphf(terminal, STYLE_PLAIN, 2, "%s: %s%s%s%s", candidate_words(row).text,
                     readable_seconds(row->time_s.value).text, parts.text[0] ? " = " : instead,
                     parts.text, aside);
}

/* FFTW plans for seconds in one process and for a millisecond in the next, which has its wisdom. */
static const double NOTABLE_SETUP_FACTOR = 1.25;

static struct phrase break_even_words(enum winner winner, double calls)
{
    if (winner == WINNER_UNSURE)
        return phrase_of("unknown, since it is unclear which side wins per call");
    if (isinf(calls))
        return phrase_of("never, since the GPU does not win per call");
    return calls == 1 ? phrase_of("with the first call") : phrase_of("after %.0f calls", calls);
}

static void print_break_even(const struct terminal *terminal, const char *lead,
                             const struct race *race, const struct verdict *verdict)
{
    const struct break_even even = break_even_of(race, verdict);
    if (isnan(even.gpu_once_s)) {
        print_paragraphf(terminal, STYLE_PLAIN, 0,
                         "%s: unknown, since the GPU's set-up time cannot be estimated.", lead);
        return;
    }
    print_paragraphf(terminal, STYLE_PLAIN, 0,
                     "%s: %s. Once per process, the GPU costs %s (context, library, plan, "
                     "resident upload) and the CPU %s.",
                     lead, break_even_words(verdict->winner, even.calls).text,
                     readable_seconds(even.gpu_once_s).text,
                     readable_seconds(even.cpu_once_s).text);
    if (even.calls_without_cpu_setup > NOTABLE_SETUP_FACTOR * even.calls)
        print_paragraphf(terminal, STYLE_PLAIN, 2,
                         "%s of the CPU's cost is set-up in %s, such as planning an FFT. Without "
                         "that, as with saved plans, the GPU needs %.0f calls.",
                         readable_seconds(verdict->cpu->setup_s).text, verdict->cpu->info.title,
                         even.calls_without_cpu_setup);
}

/* One for each of the two verdicts, unless the GPU wins neither. */
static void print_break_evens(const struct terminal *terminal, const struct race *race)
{
    const struct verdict plain = race_verdict(race, PLAIN_BACKEND),
                         best = race_verdict(race, BEST_BACKEND);
    if (best.winner == WINNER_UNMEASURED)
        return;
    const bool has_two = has_plain_verdict(race) && !is_same_pairing(&plain, &best) &&
                         (plain.winner == WINNER_GPU || best.winner == WINNER_GPU);
    if (has_two)
        print_break_even(terminal, "Break-even " PLAIN_WORDS, race, &plain);
    print_break_even(terminal, has_two ? "Break-even, " TUNED_WORDS : "Break-even", race, &best);
}

static void print_drawbacks(const struct terminal *terminal, const struct race *race)
{
    struct curve curve = {&race, 1};
    const struct verdict best = race_verdict(race, BEST_BACKEND);
    if (best.cpu != NULL && best.winner != WINNER_GPU)
        print_paragraph(terminal, STYLE_PLAIN, 0, price_words(&curve, best.cpu->backend).text);
    if (best.gpu == NULL)
        return;
    print_paragraph(terminal, STYLE_PLAIN, 0, price_words(&curve, best.gpu->backend).text);
    print_paragraph(terminal, STYLE_FAINT, 0, includes_words(&race->key).text);
    print_paragraph(terminal, STYLE_FAINT, 0,
                    own_code_words(&(struct curves){.items = &curve, .count = 1}).text);
}

void print_evidence(const struct terminal *terminal, const struct race *race,
                    const struct limits *limits)
{
    fputc('\n', terminal->out);
    print_candidates(terminal, race, limits);
    print_tails(terminal, &(struct curve){&race, 1});
    print_ranking(terminal, &(struct curve){&race, 1});
    const struct backend_names backends = curve_backends(&(struct curve){&race, 1}, XO_GPU);
    const struct measurement *best = race_verdict(race, BEST_BACKEND).gpu,
                             *plain = race_leader(race, XO_GPU, PLAIN_BACKEND);
    if (best != NULL)
        print_styled(terminal, STYLE_BOLD, "\nWhere the GPU's time goes\n");
    if (plain != NULL && plain != best)
        print_phases(terminal, plain);
    if (best != NULL)
        print_phases(terminal, best);
    for (size_t i = 0; i < backends.count; i++) {
        const struct measurement *row = race_leader(race, XO_GPU, backends.name[i]);
        if (is_always_shown(backends.info[i]) && row != best && row != plain)
            print_phases(terminal, row);
    }
    print_break_evens(terminal, race);
    print_drawbacks(terminal, race);
}

static void add_what_if(struct table *table, const struct race *race, const struct what_if *what_if)
{
    const struct verdict verdict = race_verdict(race, BEST_BACKEND);
    const struct verdict plain = race_verdict(race, PLAIN_BACKEND);
    table_add(table, what_if->changes_winner ? STYLE_BOLD : STYLE_PLAIN, what_if->change.text);
    table_add(table, winner_style(plain.winner), verdict_cell(&plain).text);
    table_add(table, winner_style(verdict.winner), verdict_cell(&verdict).text);
    table_add(table, STYLE_PLAIN, readable_seconds(verdict.cpu->time_s.value).text);
    table_add(table, STYLE_PLAIN, readable_seconds(verdict.gpu->time_s.value).text);
    table_add(table, STYLE_PLAIN, candidate_words(verdict.gpu).text);
}

void print_what_ifs(const struct terminal *terminal, const struct record *record,
                    const struct what_if *what_ifs, size_t count)
{
    if (count == 0)
        return;
    struct table table = {.alignments = "lllRRl"};
    struct phrase untried[OBSTACLE_COUNT] = {{""}};
    print_styled(terminal, STYLE_BOLD, "\nWhat would change the answer\n");
    for (size_t i = 0; i < count; i++) {
        if (what_ifs[i].is_tried && table.count == 0)
            table_add_headings(&table, "change, plain calls, tuned, CPU, GPU, with");
        if (what_ifs[i].is_tried)
            add_what_if(&table, record_find(record, &what_ifs[i].key, 0), &what_ifs[i]);
        phrase_join(&untried[what_ifs[i].obstacle], "; ", what_ifs[i].untried.text);
    }
    table_print(&table, terminal, true);
    for (int obstacle = OBSTACLE_TIME; obstacle < OBSTACLE_COUNT; obstacle++)
        if (untried[obstacle].text[0] != '\0')
            print_paragraphf(terminal, STYLE_FAINT, 2, "Not tried, %s: %s.",
                             word_at(REASONS, obstacle).text, untried[obstacle].text);
}
