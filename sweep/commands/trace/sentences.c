#include "commands/trace/advice.h"

#include "base/units.h"
#include "commands/trace/preload/tables.h"
#include "ops/ops.h"
#include "output/wording.h"

#include <math.h>

struct phrase problem_name(const struct problem *problem)
{
    struct race_key key = problem->key;
    row_problem(problem->shown, &key, &(unsigned){0});
    struct phrase name =
        phrase_of("%s %s", key.problem.op, word_at(TYPE_WORDS, key.problem.type).text);
    phrase_join(&name, " ", key.problem.variant);
    phrase_add(&name, " %s%s", problem->approximations & APPROXIMATE_SHAPE ? "about " : "",
               shape_text(&key.problem).text);
    if (key.problem.batch > 1)
        phrase_add(&name, ", batch %s", key.batch_pattern);
    return name;
}

const char *plan_title(enum plan_id plan)
{
    static const char *const TITLES[PLAN_COUNT] = {
        "stay on the CPU, with another setting", "move single calls, copying each time",
        "keep the reused operands on the GPU", "keep all data on the GPU (a bound)"};
    return TITLES[plan];
}

/* Under the program's own names, which a column-major gemm has the other way round. */
static struct phrase resident_operands(const struct problem *problem, const struct race_key *raced)
{
    const xo_operation *op = operation_named(raced->problem.op);
    struct race_key called = problem->key;
    struct phrase names = {""};
    row_problem(problem->shown, &called, &(unsigned){0});
    const bool is_swapped = strcmp(op->name, "gemm") == 0 && xo_has_variant(&called.problem, "col");
    for (int i = 0; i < XO_MAX_OPERANDS && op->operands[i] != NULL; i++)
        if (place_of_operand(&raced->scenario.data,
                             op->operands[is_swapped && i < 2 ? 1 - i : i]) == XO_RESIDENT)
            phrase_join(&names, " and ", op->operands[i]);
    return names;
}

struct phrase move_words(const struct advice *advice, enum plan_id plan, size_t problem)
{
    const struct move *move = &advice->plans[plan].moves[problem];
    struct phrase words = candidate_words(move->row);
    if (is_from_wisdom(move->row))
        phrase_add(&words, ", from saved wisdom");
    if (plan == PLAN_REUSE && keeps_data_on_gpu(move))
        phrase_add(&words, ", with %s resident",
                   resident_operands(&advice->problems.items[problem], &move->race->key).text);
    return words;
}

struct phrase share_sentence(const struct advice *advice)
{
    const struct program_run *program = &advice->calls.program;
    const double rest_s = advice->run_s - advice->calls_s, share = advice->calls_s / advice->run_s;
    if (isnan(program->run_s))
        return advice->calls_s > 0
                   ? phrase_of("These calls take %s on the CPU. The rest of the program is not "
                               "known, and is in no time below.",
                               readable_seconds(advice->calls_s).text)
                   : phrase_of("%s", "");
    struct phrase text =
        phrase_of("%s ran for %s", program->name, readable_seconds(advice->run_s).text);
    if (advice->calls.count == 0)
        phrase_add(&text, ".");
    else if (share > 0.99)
        phrase_add(&text, ", over 99%% of it in BLAS, LAPACK and FFTW calls.");
    else
        phrase_add(
            &text,
            ", %.*f%% of it in traced BLAS, LAPACK and FFTW calls. If those took no time, it would "
            "run for %s: no GPU can make it more than %s as fast by taking them over.",
            share < 0.1, 100 * share, readable_seconds(rest_s).text,
            factor_text(advice->run_s / rest_s).text);
    return text;
}

static struct phrase no_calls_sentence(const struct program_run *program)
{
    if (program->ending == ENDING_NOT_RUN)
        return phrase_of("No advice: there are no calls.");
    if (program->loaded_processes == 0)
        return phrase_of("No advice: the program could not be traced. It is linked statically, or "
                         "runs with other rights (setuid).");
    if (program->ending == ENDING_FOR)
        return phrase_of(
            "No advice: --for ended the program before any call was seen. Give it longer.");
    return phrase_of("No advice: no call to a shared BLAS, LAPACK or FFTW library was seen.");
}

static struct phrase unknown_sentence(const struct advice *advice)
{
    if (advice->problems.count > 0 && advice->machine.gpu[0] == '\0')
        return phrase_of("No advice on a GPU, since none was measured.");
    if (advice->unjudged_s == 0)
        return phrase_of("No advice: some calls have no time on the CPU.");
    const bool has_others = advice->calls_s - advice->unjudged_s > 0.01 * advice->run_s;
    return phrase_of(
        "No advice: %.0f%% of the run is in calls for which a time on the GPU is missing.%s",
        100 * advice->unjudged_s / advice->run_s,
        has_others ? " Moving only the others would not clearly gain." : "");
}

static struct phrase unjudged_words(const struct advice *advice)
{
    if (!has_much_unjudged(advice))
        return (struct phrase){""};
    return phrase_of(
        " A GPU might gain more than any plan shows: %.0f%% of the run is in calls that "
        "have no time on one.",
        100 * advice->unjudged_s / advice->run_s);
}

/* What the advised plan needs of the program, beyond what the trace has shown. */
static const char *condition_words(const struct advice *advice)
{
    for (size_t i = 0; i < advice->problems.count; i++) {
        const struct move *move = &advice->plans[advice->advised].moves[i];
        if (move->is_made && is_from_wisdom(move->row))
            return " That holds only if the program saves FFTW's wisdom and loads it in later "
                   "runs.";
        if (move->is_made && keeps_data_on_gpu(move) &&
            (advice->problems.items[i].approximations & APPROXIMATE_REUSE))
            return " First check that they are constant.";
    }
    return "";
}

struct phrase answer_sentence(const struct advice *advice)
{
    const struct estimate run_s = advice->plans[advice->advised].run_s;
    const struct predicted_plan *bound = &advice->plans[PLAN_BOUND];
    switch (advice->answer) {
    case ANSWER_NO_CALLS:
        return no_calls_sentence(&advice->calls.program);
    case ANSWER_UNKNOWN:
        return unknown_sentence(advice);
    case ANSWER_CHANGE:
        return phrase_of("Advice: plan %d, %s. About %s in place of %s, %s× as fast.%s%s",
                         advice->advised + 1, plan_title(advice->advised),
                         readable_seconds(run_s.value).text, readable_seconds(advice->run_s).text,
                         readable_within(advice->run_s / run_s.value,
                                         advice->run_s / run_s.low - advice->run_s / run_s.high)
                             .text,
                         condition_words(advice), unjudged_words(advice).text);
    case ANSWER_UNSURE:
        return phrase_of(
            "Advice: stay on the CPU for now. Plan %d may gain, but that is not sure.%s",
            advice->advised + 1, unjudged_words(advice).text);
    default:
        return phrase_of("Advice: stay on the CPU, as it is.%s%s",
                         is_traced_in_part(&advice->calls.program)
                             ? " That is for the part of the run that was traced."
                             : "",
                         bound->is_possible && bound->run_s.high < advice->run_s
                             ? " Only a port that keeps its data on the GPU might gain."
                             : "");
    }
}
