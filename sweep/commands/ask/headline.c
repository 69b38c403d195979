/* The first lines of an answer: the verdicts, and from what size the GPU wins. */
#include "commands/ask/answer.h"

#include "ops/ops.h"
#include "output/deadlines.h"
#include "output/summary.h"
#include "output/terminal.h"
#include "output/wording.h"

#include <inttypes.h>

static void print_line(const struct terminal *terminal, enum style style, const char *lead,
                       const struct verdict *verdict, double tie)
{
    struct phrase words = phrase_of("%s", lead);
    phrase_join(&words, ", ", verdict_words(verdict, tie).text);
    print_paragraphf(terminal, style, 0, "%s.", capitalised(words.text).text);
}

bool is_same_pairing(const struct verdict *a, const struct verdict *b)
{
    return a->cpu == b->cpu && a->gpu == b->gpu;
}

bool has_plain_verdict(const struct race *race)
{
    return race_verdict(race, PLAIN_BACKEND).winner != WINNER_UNMEASURED &&
           curve_has_plain_calls(&(struct curve){&race, 1});
}

/* The plain calls, the best of both sides, then each of the user's own backends. */
static void print_verdict_lines(const struct terminal *terminal, const struct race *race)
{
    const struct curve curve = {&race, 1};
    const struct backend_names backends = curve_backends(&curve, XO_GPU);
    const struct verdict plain = race_verdict(race, PLAIN_BACKEND),
                         best = race_verdict(race, BEST_BACKEND);
    const bool has_plain = has_plain_verdict(race);
    if (has_plain)
        print_line(terminal, STYLE_BOLD, PLAIN_WORDS, &plain, race->tie);
    if (!has_plain || !is_same_pairing(&plain, &best))
        print_line(terminal, STYLE_BOLD, has_plain ? TUNED_WORDS : "", &best, race->tie);
    for (size_t i = 0; i < backends.count; i++) {
        const struct verdict own = race_verdict(race, backends.name[i]);
        if (is_always_shown(backends.info[i]) && !is_same_pairing(&own, &best) &&
            (!has_plain || strcmp(own.gpu->backend, plain.gpu->backend) != 0))
            print_line(terminal, STYLE_PLAIN,
                       phrase_of("with %s", alone_words(&curve, backends.info[i]).text).text, &own,
                       race->tie);
    }
}

static void print_missing_sides(const struct terminal *terminal, const struct race *race)
{
    for (const struct measurement *row = race->rows; row < race->rows + race->row_count; row++)
        if (measurement_is_placeholder(row))
            print_paragraph(terminal, STYLE_PLAIN, 2, failure_words(row).text);
}

static void print_cut_short(const struct terminal *terminal, const struct race *race,
                            bool is_unconfirmed)
{
    struct phrase what = {""};
    for (const struct measurement *row = race->rows; row < race->rows + race->row_count; row++)
        if (measurement_is_cut_short(row) &&
            strstr(what.text, row->notes.remarks + strlen(CUT_SHORT)) == NULL)
            phrase_join(&what, "; ", row->notes.remarks + strlen(CUT_SHORT));
    phrase_join(&what, "; ",
                is_unconfirmed ? "a second process to confirm this close verdict" : "");
    if (what.text[0] != '\0')
        print_paragraphf(terminal, STYLE_FAINT, 0,
                         "Left out to save time: %s. --full leaves nothing out.", what.text);
}

void print_verdict(const struct terminal *terminal, const struct race *race,
                   const struct machine *machine, bool is_unconfirmed)
{
    print_paragraph(terminal, STYLE_BOLD, 0,
                    with_scenario(problem_words(&race->key), &race->key).text);
    print_machine(terminal, machine);
    fputc('\n', terminal->out);
    if (operation_has_verdict(race->key.problem.op))
        print_verdict_lines(terminal, race);
    print_missing_sides(terminal, race);
    const struct curve asked = {&race, 1};
    print_deadline_answers(terminal, &asked, 0);
    print_paragraph(terminal, STYLE_PLAIN, 0, caveat_words(&asked).text);
    print_paragraph(terminal, STYLE_WARNING, 0, fault_words(&asked).text);
    print_cut_short(terminal, race, is_unconfirmed);
}

/* The crossover of each of the user's own backends, where the table does not give it. */
static void print_own_crossovers(const struct terminal *terminal, const struct curve *curve)
{
    const struct backend_names backends = curve_backends(curve, XO_GPU);
    const struct phrase best = fit_words(curve, BEST_BACKEND);
    for (size_t i = 0; i < backends.count; i++) {
        const struct phrase own = fit_words(curve, backends.name[i]);
        if (backends.info[i]->kind == XO_USER_CODE && strcmp(own.text, best.text) != 0)
            print_paragraphf(terminal, STYLE_PLAIN, 2, "With %s, %s: %s.",
                             alone_words(curve, backends.info[i]).text, data_words(curve).text,
                             own.text);
    }
}

static bool has_crossover_row(const struct curve *curve)
{
    return curve != NULL && curve->race_count > 1 && has_both_sides(curve);
}

/* Beyond the sizes that a side won, the search says nothing. */
static bool contradicts(const struct curve *curve, const struct race *asked, int64_t size,
                        const char *backend)
{
    const struct fit fit = fit_curve(curve, backend);
    const enum winner own = race_verdict(asked, backend).winner,
                      fitted = fitted_winner(&fit, (double)size);
    return fit.won_from <= size && size <= fit.won_to && is_decisive(own) && is_decisive(fitted) &&
           own != fitted;
}

/* The first search has the data as asked. */
static void print_disagreement(const struct terminal *terminal, const struct curves *curves,
                               const struct race *asked, const struct crossover_search *search)
{
    const struct curve *curve = searched_curve(curves, search, 0);
    if (has_crossover_row(curve) && (contradicts(curve, asked, search->like->size, PLAIN_BACKEND) ||
                                     contradicts(curve, asked, search->like->size, BEST_BACKEND)))
        print_paragraph(terminal, STYLE_WARNING, 2,
                        "Unlike your own race, the sizes around it favour the other side. Your "
                        "size may be an exception, or a race was disturbed: ask again to tell.");
}

/* The search rounds the proportions, so the problem as asked may not lie on its curve. */
static struct phrase own_size_words(const struct race_key *asked, const struct race_key *searched)
{
    if (compare_problems(&asked->problem, &searched->problem) == 0)
        return phrase_of("yours is %" PRId64, searched->size);
    return phrase_of("yours is near %" PRId64 ", which is %s", searched->size,
                     shape_text(&searched->problem).text);
}

void print_crossovers(const struct terminal *terminal, const struct record *record,
                      const struct race *asked, const struct crossover_search *search)
{
    if (search->count == 0)
        return;
    struct curves curves = curves_of(record);
    struct table table = {.alignments = "lll"};
    const struct phrase told = caveat_words(&(struct curve){&asked, 1});
    struct phrase caveats = {""};
    for (size_t i = 0; i < search->count; i++) {
        const struct curve *curve = searched_curve(&curves, search, i);
        if (!has_crossover_row(curve))
            continue;
        if (table.count == 0)
            table_add_headings(&table, "data, plain library calls, " TUNED_WORDS);
        table_add(&table, STYLE_PLAIN, data_words(curve).text);
        add_outcome(&table, curve, PLAIN_BACKEND);
        add_outcome(&table, curve, BEST_BACKEND);
        add_verdict_caveats(&caveats, curve, told.text);
    }
    print_headingf(terminal, "The crossover for %s, by N (%s)", curve_words(search->like).text,
                   own_size_words(&asked->key, search->like).text);
    const bool is_empty = table.count == 0;
    table_print(&table, terminal, true);
    for (size_t i = 0; i < search->count; i++)
        if (has_crossover_row(searched_curve(&curves, search, i)))
            print_own_crossovers(terminal, searched_curve(&curves, search, i));
    print_disagreement(terminal, &curves, asked, search);
    if (!search->is_located)
        print_paragraphf(terminal, STYLE_FAINT, 2, "%s, to keep to the time limit (--within).",
                         is_empty ? "Not searched for" : "The search ended early");
    else if (is_empty)
        print_paragraph(terminal, STYLE_FAINT, 2,
                        "Not found, since too few other sizes have times on both sides.");
    print_paragraph(terminal, STYLE_FAINT, 2, caveats.text);
    curves_release(&curves);
}
