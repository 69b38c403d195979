#include "output/deadlines.h"

#include "analysis/deadline.h"
#include "base/memory.h"
#include "base/units.h"
#include "output/wording.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_NAMED = 4 };

/* "FFTW, 1 thread (CPU); cuFFT, graph (GPU)". Empty if no row has that result. */
static struct phrase names_with(const struct tails *tails, enum deadline_result result)
{
    struct phrase names = {""};
    size_t count = 0;
    for (size_t i = 0; i < tails->count; i++) {
        const struct measurement *row = tails->rows[i];
        if (deadline_result_of(row) != result || ++count > MAX_NAMED)
            continue;
        phrase_joinf(&names, "; ", "%s (%s", candidate_words(row).text,
                     row->side == XO_CPU ? "CPU" : "GPU");
        if (result == DEADLINE_UNPROVEN)
            phrase_add(&names, ", %s", counted((size_t)row->iterations, "call").text);
        phrase_add(&names, ")");
    }
    if (count > MAX_NAMED)
        phrase_add(&names, "; and %zu more", count - MAX_NAMED);
    return names;
}

static bool has_untimed_gpu(const struct race *race)
{
    for (const struct measurement *row = race->rows; row < race->rows + race->row_count; row++)
        if (row->status == XO_OK && measurement_is_recorded(row) &&
            deadline_result_of(row) == DEADLINE_UNTIMED)
            return true;
    return false;
}

static void print_answer(const struct terminal *terminal, const struct race *race, int indent)
{
    const struct tails tails = tails_of(race);
    const struct measurement *best = tails.rows[0];
    const struct phrase met = names_with(&tails, DEADLINE_MET),
                        unproven = names_with(&tails, DEADLINE_UNPROVEN);
    struct phrase words = {""};
    if (race->key.size > 0)
        phrase_add(&words, "at N = %" PRId64, race->key.size);
    if (race->key.size2 > 0)
        phrase_add(&words, " and P = %" PRId64, race->key.size2);
    phrase_joinf(&words, ", ", "the deadline of %s is ", readable_seconds(best->deadline_s).text);
    if (met.text[0] != '\0')
        phrase_add(&words, "met, with no miss in %d calls, by: %s.", DEADLINE_CALLS, met.text);
    else if (unproven.text[0] != '\0')
        phrase_add(&words, "not proven to be met.");
    else
        phrase_add(&words,
                   "missed by every candidate that was timed. The closest is %s: %.0f of %s "
                   "missed it, and the longest took %s.",
                   candidate_words(best).text, best->misses,
                   counted((size_t)best->iterations, "call").text,
                   readable_seconds(best->time_max_s).text);
    if (has_untimed_gpu(race))
        print_paragraph(terminal, STYLE_PLAIN, indent,
                        "The recorded GPU was not timed against this deadline.");
    print_paragraph(terminal, STYLE_BOLD, indent, capitalised(words.text).text);
    if (unproven.text[0] != '\0')
        print_paragraphf(
            terminal, STYLE_PLAIN, indent,
            "No miss, but fewer than the %d calls that it takes to tell (set iterations = %d): %s.",
            DEADLINE_CALLS, DEADLINE_CALLS, unproven.text);
    free(tails.rows);
}

void print_deadline_answers(const struct terminal *terminal, const struct curve *curve, int indent)
{
    for (size_t i = 0; i < curve->race_count; i++)
        if (race_deadline_s(curve->races[i]) > 0)
            print_answer(terminal, curve->races[i], indent);
}

static void add_tail(struct table *table, const struct race *race, const struct measurement *row)
{
    const enum deadline_result result = deadline_result_of(row);
    table_add(table, STYLE_PLAIN,
              race->key.size > 0 ? phrase_of("%" PRId64, race->key.size).text : "-");
    table_add(table, row->side == XO_CPU ? STYLE_CPU : STYLE_GPU,
              row->side == XO_CPU ? "CPU" : "GPU");
    const struct phrase cells[] = {
        candidate_words(row),
        readable_seconds(row->time_s.value),
        readable_seconds(row->time_p99_s),
        readable_seconds(row->time_p999_s),
        readable_seconds(row->time_max_s),
        phrase_of("%.0f", row->misses),
        phrase_of("%" PRId64, row->iterations),
    };
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        table_add(table, STYLE_PLAIN, cells[i].text);
    table_add(table, result == DEADLINE_MET ? STYLE_BOLD : STYLE_PLAIN,
              word_at(DEADLINE_WORDS, (int)result).text);
}

static bool is_first_of_backend(const struct tails *tails, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (strcmp(tails->rows[i]->backend, tails->rows[index]->backend) == 0)
            return false;
    return true;
}

void print_tails(const struct terminal *terminal, const struct curve *curve)
{
    if (!curve_has_deadline(curve))
        return;
    struct table table = {.alignments = "rllrRRrrrl"};
    table_add_headings(&table,
                       "N, , candidate, median, p99, p99.9, longest, misses, calls, deadline");
    for (size_t i = 0; i < curve->race_count; i++) {
        const struct tails tails = tails_of(curve->races[i]);
        for (size_t j = 0; j < tails.count; j++)
            if (curve->race_count == 1 || is_first_of_backend(&tails, j))
                add_tail(&table, curve->races[i], tails.rows[j]);
        free(tails.rows);
    }
    if (terminal->markup == MARKUP_NONE)
        fputc('\n', terminal->out);
    table_print(&table, terminal, true);
}
