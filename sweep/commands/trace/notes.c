#include "commands/trace/advice.h"

#include "base/memory.h"
#include "base/units.h"
#include "commands/trace/preload/tables.h"
#include "output/wording.h"

#include <math.h>

static const struct {
    unsigned bit;
    const char *words;
} APPROXIMATIONS[] = {
    {APPROXIMATE_STRIDES, "strided data was raced as contiguous"},
    {APPROXIMATE_PADDING, "padded arrays were raced as dense"},
    {APPROXIMATE_CONJUGATE, "conjugation was left out"},
    {APPROXIMATE_FORM, "another form or algorithm of the operation was raced"},
    {APPROXIMATE_SHAPE, "one shape stands for those near it"},
    {APPROXIMATE_REUSE,
     "reuse was judged from a few elements, so check that the operand is constant"},
};

static void add(struct sentences *notes, struct phrase note)
{
    for (size_t i = 0; i < notes->count; i++)
        if (strcmp(notes->items[i].text, note.text) == 0)
            return;
    if (note.text[0] != '\0')
        APPEND(notes->items, notes->count, note);
}

#define addf(notes, ...) add(notes, phrase_of(__VA_ARGS__))

static double percent_of_run(const struct advice *advice, double time_s)
{
    return 100 * time_s / advice->calls.program.concurrency / advice->run_s;
}

static void note_run(const struct advice *advice, struct sentences *notes)
{
    const struct program_run *program = &advice->calls.program;
    if (main_thread_works_meanwhile(advice))
        addf(notes,
             "The main thread was busy for %s outside these calls, partly while others made them. "
             "If the program does not wait for them, faster calls gain less or nothing.",
             readable_seconds(program->main_thread_s).text);
    if (program->ending == ENDING_FOR || program->ending == ENDING_SIGNAL)
        addf(notes, "The program was cut short. All times are for that part of it, in which "
                    "one-time costs weigh more than in the whole.");
    if (program->concurrency >= 1.1)
        addf(notes,
             "About %.1f threads or processes made calls side by side. The plans have them take "
             "turns on one GPU; processes that share one can be slower still.",
             program->concurrency);
    if (program->cpu[0] != '\0' && strcmp(program->cpu, advice->machine.cpu) != 0)
        addf(notes,
             "The program was traced on another CPU (%s). Plan 1 includes the change to this "
             "one, for its calls alone.",
             program->cpu);
}

/* The plans start from the program's times, so whatever slowed those flatters the GPU. */
static void note_slow_calls(const struct advice *advice, struct sentences *notes)
{
    const double slow_from = 2.5, min_percent = 10;
    for (size_t i = 0; i < advice->problems.count; i++) {
        const struct problem *problem = &advice->problems.items[i];
        const struct measurement *own = own_setting_row(advice, i);
        const double factor =
            own != NULL ? problem->time_s / problem->count / own->time_s.value : 1;
        if (factor >= slow_from && percent_of_run(advice, problem->time_s) >= min_percent) {
            addf(notes,
                 "%s took %s as long in the program as in its race. If other programs slowed it, "
                 "the gains are too large: trace it again on a quiet machine.",
                 problem_name(problem).text, factor_text(factor).text);
            return;
        }
    }
}

static void note_untraced(const struct advice *advice, struct sentences *notes)
{
    const struct calls *calls = &advice->calls;
    if (calls->program.left_processes)
        addf(notes,
             "The program ended before some processes that it started. Their later calls are "
             "missing, and they may have slowed the races: make it wait for them.");
    for (size_t i = 0; i < calls->count; i++)
        if (row_approximations(&calls->rows[i]) & APPROXIMATE_INNER) {
            addf(notes,
                 "A library's routine that is not traced called %s. The rest of its time counts as "
                 "the program's own, so a GPU might gain more.",
                 calls->rows[i].symbol);
            return;
        }
}

static void note_unraced(const struct advice *advice, struct sentences *notes)
{
    const struct problems *problems = &advice->problems;
    struct phrase named = {""};
    for (size_t i = 0; i < MIN(problems->named_count, 4); i++)
        if (percent_of_run(advice, problems->named[i].time_s) >= 0.5)
            phrase_joinf(&named, ", ", "%s %.0f%%", problems->named[i].symbol,
                         percent_of_run(advice, problems->named[i].time_s));
    if (named.text[0] != '\0')
        addf(notes, "Timed, but with no operation to race, and so left on the CPU: %s of the run.",
             named.text);
    if (percent_of_run(advice, problems->left_out_s) >= 0.5)
        addf(notes, "Lesser problems, %.0f%% of the run, were not raced and stay on the CPU.",
             percent_of_run(advice, problems->left_out_s));
    if (problems->left_out_untimed > 0)
        addf(notes, "%s with no time_s found no room among the %d problems, and count as nothing.",
             counted(problems->left_out_untimed, "row").text, MAX_PROBLEMS);
}

/* Why the race has no time. Empty if it has one. */
static struct phrase obstacle(const struct race *race, xo_side side)
{
    if (race == NULL)
        return phrase_of("the time for racing ran out; raise --within");
    if (library_row(race, side) != NULL)
        return phrase_of("%s", "");
    return phrase_of("%s", race->rows[0].status != XO_OK ? race->rows[0].notes.remarks
                                                         : "no library runs it");
}

/* Empty if the plan has its time or needs none, or if an earlier plan's note covers it. */
static struct phrase why_missing(const struct advice *advice, enum plan_id plan, size_t problem)
{
    static const enum placing PLACINGS[] = {PLACING_HOST, PLACING_HOST, PLACING_REUSED,
                                            PLACING_ALL};
    const xo_side side = plan == PLAN_CPU ? XO_CPU : XO_GPU;
    const bool is_noted =
        plan > PLAN_COPY && library_row(race_of(advice, problem, PLACING_HOST, side), side) == NULL;
    if (is_noted || (plan == PLAN_REUSE && advice->problems.items[problem].reused == 0))
        return (struct phrase){""};
    return obstacle(race_of(advice, problem, PLACINGS[plan], side), side);
}

/* A note for each reason, which names the heaviest problem that has it. */
static void note_missing(const struct advice *advice, enum plan_id plan, struct sentences *notes)
{
    const size_t count = advice->problems.count;
    struct phrase reasons[MAX_PROBLEMS];
    for (size_t i = 0; i < count; i++)
        reasons[i] = why_missing(advice, plan, i);
    for (size_t i = 0; i < count; i++) {
        if (reasons[i].text[0] == '\0')
            continue;
        size_t others = 0;
        for (size_t j = i + 1; j < count; j++) {
            if (strcmp(reasons[j].text, reasons[i].text) == 0) {
                reasons[j].text[0] = '\0';
                others++;
            }
        }
        struct phrase name = problem_name(&advice->problems.items[i]);
        if (others > 0)
            phrase_add(&name, " and %s", counted(others, "other").text);
        addf(notes, "%s for %s: %s.",
             plan == PLAN_COPY ? "No GPU time" : phrase_of("No time in plan %d", plan + 1).text,
             name.text, reasons[i].text);
    }
}

static void note_approximations(const struct advice *advice, struct sentences *notes)
{
    struct phrase text = {""};
    unsigned bits = 0;
    for (size_t i = 0; i < advice->problems.count; i++)
        bits |= advice->problems.items[i].approximations;
    for (size_t i = 0; i < COUNT_OF(APPROXIMATIONS); i++)
        phrase_join(&text, "; ", bits & APPROXIMATIONS[i].bit ? APPROXIMATIONS[i].words : "");
    if (text.text[0] != '\0')
        addf(notes, "Approximated: %s.", text.text);
}

static void note_moves(const struct advice *advice, enum plan_id plan, struct sentences *notes)
{
    bool has_caveat = false;
    for (size_t i = 0; i < advice->problems.count; i++) {
        const struct move *move = &advice->plans[plan].moves[i];
        if (!move->is_made)
            continue;
        if (has_caveats(&move->row->notes) && !has_caveat)
            addf(notes, "%s: %s.", move->row->info.title, move->row->notes.caveats);
        has_caveat = has_caveat || has_caveats(&move->row->notes);
        if (measurement_is_recorded(move->row))
            addf(notes, "GPU times come from another machine, with its host and link; ~ marks one "
                        "that is estimated between recorded sizes.");
        if (plan != PLAN_CPU && is_called_from_python(&advice->problems.items[i]))
            addf(notes, "Python wrappers such as CuPy and PyTorch add tens of microseconds to each "
                        "GPU call. The plans include 25 µs, but not the time to import them.");
        if (plan == PLAN_CPU && strcmp(move->row->backend, "fftw") == 0)
            addf(notes, "Plan 1 plans with FFTW_MEASURE, which can take seconds unless the program "
                        "keeps FFTW's wisdom.");
    }
}

struct sentences advice_notes(const struct advice *advice)
{
    struct sentences notes = {0};
    if (advice->calls.count > 0)
        note_run(advice, &notes);
    note_untraced(advice, &notes);
    note_slow_calls(advice, &notes);
    note_unraced(advice, &notes);
    if (advice->problems.count > 0 && advice->machine.gpu[0] == '\0')
        addf(&notes, "For the GPU's plans, give this folder to `crossover trace --from`: on a "
                     "machine with a GPU, or with --gpu-from h100.");
    for (enum plan_id plan = 0; plan < PLAN_COUNT; plan++) {
        if (plan == PLAN_CPU || advice->machine.gpu[0] != '\0')
            note_missing(advice, plan, &notes);
        note_moves(advice, plan, &notes);
    }
    note_approximations(advice, &notes);
    if (advice->calls.program.ending != ENDING_NOT_RUN)
        addf(&notes,
             "Not seen: the program's own loops, uncommon routines, libraries that are linked "
             "statically or called through dlsym (ctypes, Julia), numpy.fft and scipy.fft, and "
             "other nodes.");
    return notes;
}
