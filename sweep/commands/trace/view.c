#include "commands/trace/advice.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/units.h"
#include "commands/trace/races.h"
#include "output/page/machine_facts.h"
#include "store/manifest.h"

#include <math.h>
#include <stdlib.h>

/* A screen shows this many; the page has all. */
enum { SCREEN_PROBLEMS = 6, SCREEN_MOVES = 3 };

static xo_status read_trace(const char *folder, const json_t *manifest, void **run)
{
    const struct path races = path_join(folder, RACES_FOLDER);
    struct advice *advice = *run = allocate_zeroed(1, sizeof *advice);
    advice->manifest = manifest;
    advice->machine = manifest_machine(manifest);
    XO_TRY(calls_read(folder, &advice->calls));
    if (run_folder_kind(races.text) != NULL)
        XO_TRY(run_folder_read_rows(races.text, &advice->record));
    choose_problems(&advice->calls, &advice->problems);
    predict(advice);
    return xo_ok();
}

static void release_trace(void *run)
{
    struct advice *advice = run;
    record_release(&advice->record);
    free(advice->problems.named);
    free(advice->calls.rows);
    free(advice);
}

static struct phrase callers_words(const struct problem *problem, size_t most)
{
    struct phrase text = {""};
    for (size_t i = 0; i < MIN(problem->caller_count, most); i++)
        phrase_join(&text, ", ", problem->callers[i]);
    if (problem->caller_count > most || problem->caller_count == MAX_CALLERS)
        phrase_add(&text, " and elsewhere");
    return text;
}

static void print_problems(const struct terminal *terminal, const struct advice *advice,
                           size_t most)
{
    struct table table = {.alignments = "lrrrrrrL"};
    if (advice->problems.count == 0)
        return;
    print_heading(terminal, "Time per call");
    table_add_headings(&table, "problem, calls, of the run, now, plan 2, plan 3, plan 4, reused");
    for (size_t i = 0; i < MIN(advice->problems.count, most); i++) {
        const struct problem *problem = &advice->problems.items[i];
        const double cpu_s = advice->cpu_s[i];
        table_add(&table, STYLE_PLAIN, problem_name(problem).text);
        table_addf(&table, STYLE_PLAIN, "%.0f", problem->count);
        table_add(&table, STYLE_PLAIN,
                  cpu_s > 0 ? phrase_of("%.0f%%", 100 * cpu_s / advice->run_s).text : "-");
        table_add(
            &table, STYLE_CPU,
            readable_seconds(cpu_s * advice->calls.program.concurrency / problem->count).text);
        for (enum plan_id id = PLAN_COPY; id < PLAN_COUNT; id++) {
            const struct move *move = &advice->plans[id].moves[i];
            table_addf(&table, STYLE_GPU, "%s%s",
                       move->row != NULL && measurement_is_estimated(move->row) ? "~" : "",
                       move->row != NULL ? readable_seconds(move->call_s.value).text : "");
        }
        table_add(&table, STYLE_PLAIN, problem->shown->reused);
    }
    table_print(&table, terminal, true);
    if (advice->problems.count > most)
        print_paragraphf(terminal, STYLE_FAINT, TABLE_INDENT, "The page has %zu more.",
                         advice->problems.count - most);
}

static void print_moves(const struct terminal *terminal, const struct advice *advice,
                        enum plan_id id, size_t most)
{
    size_t made = 0;
    for (size_t i = 0; i < advice->problems.count; i++) {
        const struct problem *problem = &advice->problems.items[i];
        const struct move *move = &advice->plans[id].moves[i];
        if (!move->is_made || made++ >= most)
            continue;
        const bool only_loses = id != PLAN_CPU && move->change_s.value >= 0;
        print_paragraphf(terminal, STYLE_FAINT, REMARK_INDENT, "%s%s%s%s: %s",
                         only_loses ? "No call gains. The prediction is for moving " : "",
                         problem_name(problem).text, problem->caller_count > 0 ? " in " : "",
                         callers_words(problem, most).text, move_words(advice, id, i).text);
    }
    if (made > most)
        print_paragraphf(terminal, STYLE_FAINT, REMARK_INDENT, "and %s",
                         counted(made - most, "other problem").text);
}

static const char *absence_words(const struct advice *advice, enum plan_id id)
{
    bool has_reuse = false, has_cpu_race = false, has_own_time = false;
    for (size_t i = 0; i < advice->problems.count; i++) {
        has_reuse = has_reuse || advice->problems.items[i].reused != 0;
        has_own_time = has_own_time || !isnan(advice->problems.items[i].time_s);
        has_cpu_race =
            has_cpu_race || library_row(race_of(advice, i, PLACING_HOST, XO_CPU), XO_CPU);
    }
    if (id == PLAN_CPU && advice->gains_without_planning)
        return "FFTW_MEASURE is faster, but repays its planning only if the program saves FFTW's "
               "wisdom";
    if (id == PLAN_CPU && has_cpu_race)
        return has_own_time ? "none that was raced is faster"
                            : "not compared, since the calls' own times are unknown";
    return id == PLAN_REUSE && !has_reuse ? "no operand is reused" : "not measured";
}

static void print_plans(const struct terminal *terminal, const struct advice *advice, bool is_short)
{
    if (advice->problems.count > 0)
        print_heading(terminal, "Predicted run time");
    for (enum plan_id id = 0; advice->problems.count > 0 && id < PLAN_COUNT; id++) {
        const struct predicted_plan *plan = &advice->plans[id];
        const bool is_advised = advice->answer == ANSWER_CHANGE && id == advice->advised;
        struct phrase line = phrase_of("Plan %d, %s: ", id + 1, plan_title(id));
        if (plan->is_possible)
            phrase_add(&line, "%s (%s to %s)", readable_seconds(plan->run_s.value).text,
                       readable_seconds(plan->run_s.low).text,
                       readable_seconds(plan->run_s.high).text);
        else
            phrase_add(&line, "%s", absence_words(advice, id));
        if (plan->once_s.value >= 0.01 * plan->run_s.value && plan->is_possible)
            phrase_add(&line, ", %s of it set-up", readable_seconds(plan->once_s.value).text);
        print_paragraph(terminal, is_advised ? STYLE_BOLD : STYLE_PLAIN, TABLE_INDENT, line.text);
        print_moves(terminal, advice, id, !is_short ? MAX_PROBLEMS : is_advised ? SCREEN_MOVES : 1);
    }
}

static void print_notes(const struct terminal *terminal, const struct advice *advice)
{
    const struct sentences notes = advice_notes(advice);
    if (notes.count > 0)
        print_heading(terminal, "Keep in mind");
    for (size_t i = 0; i < notes.count; i++)
        print_paragraph(terminal, STYLE_PLAIN, TABLE_INDENT, notes.items[i].text);
    free(notes.items);
}

static void print_answer(const struct terminal *terminal, const void *run)
{
    print_paragraph(terminal, STYLE_BOLD, 0, answer_sentence(run).text);
    print_paragraph(terminal, STYLE_PLAIN, 0, share_sentence(run).text);
}

static void print_verdicts(const struct terminal *terminal, const void *run)
{
    print_answer(terminal, run);
    print_plans(terminal, run, false);
    print_notes(terminal, run);
}

static void print_tables(const struct terminal *terminal, const void *run)
{
    const struct advice *advice = run;
    struct table table = {.alignments = "lrr"};
    print_problems(terminal, advice, MAX_PROBLEMS);
    if (advice->problems.named_count == 0)
        return;
    print_heading(terminal, "Timed by name");
    table_add_headings(&table, "routine, calls, time");
    for (size_t i = 0; i < advice->problems.named_count; i++) {
        table_add(&table, STYLE_PLAIN, advice->problems.named[i].symbol);
        table_addf(&table, STYLE_PLAIN, "%.0f", advice->problems.named[i].count);
        table_add(&table, STYLE_CPU, readable_seconds(advice->problems.named[i].time_s).text);
    }
    table_print(&table, terminal, true);
}

static void print_screen(const struct terminal *terminal, const void *run)
{
    const struct advice *advice = run;
    print_machine(terminal, &advice->machine);
    fputc('\n', terminal->out);
    print_answer(terminal, advice);
    print_problems(terminal, advice, SCREEN_PROBLEMS);
    print_plans(terminal, advice, true);
    print_notes(terminal, advice);
}

static void add_no_charts(struct chart_set *chart_set, const void *run)
{
    (void)chart_set;
    (void)run;
}

static xo_status write_advice(const char *folder, const void *run)
{
    json_t *document = advice_json(run);
    const xo_status status =
        replace_file(path_join(folder, ADVICE_FILE).text, write_json, document);
    json_decref(document);
    return status;
}

const struct view trace_view = {
    .title = "What a GPU would do for this program",
    .read = read_trace,
    .print_verdicts = print_verdicts,
    .print_tables = print_tables,
    .add_charts = add_no_charts,
    .release = release_trace,
    .write_files = write_advice,
    .print_screen = print_screen,
    .print_brief = print_answer,
    .method =
        "The program's calls to BLAS, LAPACK and FFTW were counted and timed as it ran. The "
        "problems that take 95% of that time were then raced, with every result verified.\n"
        "A plan's run time is the program's own, less its own time in the calls that move, plus "
        "their number times the time in the race, plus the one-time costs. The GPU makes plain "
        "library calls from pageable memory, and each is waited for.\n"
        "Plan 4 pays for no copy at all, as if the rest of the program ran on the GPU at its "
        "present speed, and is never advised. Another plan is advised only if the slow end of its "
        "interval gains 5%.",
};

const struct run_kind trace_kind = {
    .name = "a trace", .rows_file = CALLS_FILE, .derived_files = ADVICE_FILE, .view = &trace_view};
