/* The sentences that qualify a verdict: what its times include, failures and drawbacks. */
#include "output/wording.h"

#include "analysis/touch_limit.h"
#include "ops/ops.h"

#include <inttypes.h>

static struct phrase with_and(struct phrase list)
{
    const char *last = strrchr(list.text, ',');
    return last != NULL ? phrase_of("%.*s and%s", (int)(last - list.text), list.text, last + 1)
                        : list;
}

/* Without its plug-in, an operation's operands are known only as far as the scenario names them. */
static struct phrase unknown_transfer_words(const struct placement *data, xo_place home)
{
    const bool is_there = placement_uses(data, home);
    return phrase_of("%s", !is_there           ? ""
                           : home == XO_IN_GPU ? "moving the operands that are on the GPU"
                                               : "moving the operands that are on the host");
}

/* "moving A and x to the GPU and y back": the transfers of the side that `home` is not on. */
static struct phrase transfer_words(const struct race_key *key, xo_place home, const char *side)
{
    const xo_operation *op = operation_named(key->problem.op);
    struct phrase words = {""}, inputs = {""}, outputs = {""};
    xo_work work;
    xo_place homes[XO_MAX_OPERANDS];
    if (op == NULL || describe_work(op, &key->problem, &work).code != XO_OK)
        return unknown_transfer_words(&key->scenario.data, home);
    operand_homes(op, key, &work, homes);
    for (int i = 0; i < XO_MAX_OPERANDS; i++) {
        if (homes[i] != home || work.operand[i].use == 0)
            continue;
        const char *name = op->operands[i];
        name = strcmp(name, "in") == 0    ? "the input"
               : strcmp(name, "out") == 0 ? "the output"
                                          : name;
        phrase_join(&inputs, ", ", work.operand[i].use & XO_READ ? name : "");
        phrase_join(&outputs, ", ", work.operand[i].use & XO_WRITTEN ? name : "");
    }
    if (inputs.text[0] != '\0')
        phrase_add(&words, "moving %s to the %s", with_and(inputs).text, side);
    if (outputs.text[0] != '\0' && strcmp(outputs.text, inputs.text) == 0)
        phrase_add(&words, " and back");
    else if (outputs.text[0] != '\0')
        phrase_add(&words, "%s %s back", inputs.text[0] != '\0' ? " and" : "moving",
                   with_and(outputs).text);
    if (words.text[0] != '\0')
        phrase_add(&words, " (%s host memory)",
                   word_at(MEMORY_WORDS, key->scenario.is_pinned).text);
    return words;
}

struct phrase includes_words(const struct race_key *key)
{
    const struct scenario *scenario = &key->scenario;
    const struct phrase wait =
        scenario->queue_depth > 0
            ? phrase_of("its share of one wait per %d calls", scenario->queue_depth)
            : phrase_of("the wait for the result");
    if (!operation_has_verdict(key->problem.op))
        return phrase_of("A time includes the launch and %s.", wait.text);
    struct phrase gpu = transfer_words(key, XO_IN_HOST, "GPU");
    const struct phrase cpu = transfer_words(key, XO_IN_GPU, "host");
    const bool has_transfers = gpu.text[0] != '\0';
    phrase_join(&gpu, ", ", "the launch");
    struct phrase words = phrase_of("A GPU time includes %s and %s%s.", gpu.text, wait.text,
                                    has_transfers ? "" : ", but no transfer");
    if (cpu.text[0] != '\0')
        phrase_add(&words, " A CPU time includes %s.", cpu.text);
    if (scenario->idle_s > 0)
        phrase_add(&words, " Both include waking up, but not the sleep.");
    phrase_add(&words, " Set-up%s is left out.",
               placement_uses(&scenario->data, XO_RESIDENT)
                   ? ", with the one upload of resident data,"
                   : "");
    return words;
}

struct phrase failure_words(const struct measurement *row)
{
    if (measurement_is_placeholder(row))
        return phrase_of("no %s time: %s", row->side == XO_CPU ? "CPU" : "GPU", row->notes.remarks);
    if (measurement_is_cut_short(row))
        return phrase_of("%s: %s", candidate_words(row).text, row->notes.remarks);
    if (row->status == XO_UNSUPPORTED && row->notes.remarks[0] == '\0')
        return phrase_of("%s", row->notes.caveats);
    if (row->status == XO_UNSUPPORTED)
        return phrase_of("%s declined: %s", candidate_words(row).text, row->notes.remarks);
    return phrase_of("%s: %s (%s)", candidate_words(row).text,
                     word_at(STATUS_WORDS, (int)row->status).text, row->notes.remarks);
}

struct phrase fault_words(const struct curve *curve)
{
    for (size_t i = 0; i < curve->race_count; i++) {
        const struct race *race = curve->races[i];
        for (const struct measurement *row = race->rows; row < race->rows + race->row_count; row++)
            if (measurement_is_fault(row))
                return phrase_of("Decided without what failed, first at %s: %s",
                                 shape_text(&race->key.problem).text, failure_words(row).text);
    }
    return (struct phrase){""};
}

struct phrase price_words(const struct curve *curve, const char *backend)
{
    for (size_t i = 0; i < curve->race_count; i++) {
        const struct verdict verdict = race_verdict(curve->races[i], backend);
        const struct measurement *tuned = race_verdict(curve->races[i], BEST_BACKEND).cpu;
        const bool is_tuned_cpu =
            tuned != NULL && tuned->info.is_hand_tuned && strcmp(tuned->backend, backend) == 0;
        const struct measurement *row = is_tuned_cpu                   ? tuned
                                        : verdict.winner != WINNER_CPU ? verdict.gpu
                                                                       : NULL;
        if (row != NULL && row->notes.remarks[0] != '\0')
            return phrase_of("%s%s%s: %s", row->info.title,
                             curve->races[i]->key.problem.rank > 0 ? " at " : "",
                             shape_text(&curve->races[i]->key.problem).text, row->notes.remarks);
    }
    return phrase_of("%s", "");
}

/* Only then does it matter that a CPU library is absent. */
static bool gpu_may_win(const struct race *race)
{
    const enum winner tuned = race_verdict(race, BEST_BACKEND).winner;
    return tuned == WINNER_GPU || is_undecided(tuned) ||
           race_verdict(race, PLAIN_BACKEND).winner == WINNER_GPU;
}

/* In the order of telling. */
enum concern { CONCERN_ABSENT_LIBRARY, CONCERN_VERDICT, CONCERN_TIME_ONLY, CONCERN_NONE };

/* A caveat says that its side may be faster, which changes nothing where that side wins anyway. */
static enum concern concern_of(const struct race *race, const struct measurement *row)
{
    if (!has_caveats(&row->notes))
        return CONCERN_NONE;
    if (row->status == XO_UNSUPPORTED)
        return gpu_may_win(race) ? CONCERN_ABSENT_LIBRARY : CONCERN_NONE;
    const enum winner own = row->side == XO_CPU ? WINNER_CPU : WINNER_GPU;
    const enum winner plain = race_verdict(race, PLAIN_BACKEND).winner;
    return race_verdict(race, BEST_BACKEND).winner == own &&
                   (plain == own || plain == WINNER_UNMEASURED)
               ? CONCERN_TIME_ONLY
               : CONCERN_VERDICT;
}

/* Caveats that begin alike differ only in their numbers. */
static bool is_told_in(const char *text, const struct measurement *row)
{
    enum { ALIKE_BYTES = 26 };
    return strstr(text, phrase_of("%.*s", ALIKE_BYTES, row->notes.caveats).text) != NULL;
}

/* The first is always added, and the others if they fit whole. */
static void add_caveats(struct phrase *words, const struct curve *curve, enum concern concern,
                        const char *told)
{
    for (size_t i = 0; i < curve->race_count; i++) {
        const struct race *race = curve->races[i];
        for (const struct measurement *row = race->rows; row < race->rows + race->row_count;
             row++) {
            if (!has_caveats(&row->notes) || is_told_in(words->text, row) ||
                is_told_in(told, row) || concern_of(race, row) != concern)
                continue;
            const bool is_first = strstr(words->text, "Caveat: ") == NULL;
            const struct phrase caveat = phrase_of(
                "Caveat: %s%s%s: %s",
                row->status == XO_UNSUPPORTED ? row->info.title : candidate_words(row).text,
                race->key.problem.rank > 0 ? " at " : "", shape_text(&race->key.problem).text,
                row->notes.caveats);
            if (is_first || strlen(words->text) + strlen(caveat.text) + 2 < sizeof words->text)
                phrase_join(words, is_first ? " " : ". ", caveat.text);
        }
    }
}

static void add_touch_caveat(struct phrase *words, const struct curve *curve)
{
    const int64_t size = size_at_touch_limit(curve);
    const struct phrase caveat =
        phrase_of("Caveat: the answer near N = %" PRId64 " depends on your program: up to "
                  "there, one thread writes the inputs and reads the outputs between calls; "
                  "operands above %d KiB are left alone, which is faster (docs/method.md)",
                  size, MAX_TOUCHED_BYTES >> 10);
    if (size > 0 && strstr(words->text, caveat.text) == NULL &&
        strlen(words->text) + strlen(caveat.text) + 2 < sizeof words->text)
        phrase_join(words, strstr(words->text, "Caveat: ") == NULL ? " " : ". ", caveat.text);
}

void add_verdict_caveats(struct phrase *words, const struct curve *curve, const char *told)
{
    add_touch_caveat(words, curve);
    add_caveats(words, curve, CONCERN_ABSENT_LIBRARY, told);
    add_caveats(words, curve, CONCERN_VERDICT, told);
}

struct phrase caveat_words(const struct curve *curve)
{
    struct phrase words = estimate_words(curve);
    const size_t length = strlen(words.text);
    add_verdict_caveats(&words, curve, "");
    if (strlen(words.text) == length || curve->race_count == 1)
        add_caveats(&words, curve, CONCERN_TIME_ONLY, "");
    return words;
}

struct phrase own_code_words(const struct curves *curves)
{
    struct phrase names = {""};
    bool has_cpu_code = false;
    for (size_t i = 0; i < curves->count; i++) {
        for (xo_side side = XO_CPU; side <= XO_GPU; side++) {
            const struct backend_names backends = curve_backends(&curves->items[i], side);
            for (size_t j = 0; j < backends.count; j++) {
                if (backends.info[j]->kind != XO_CROSSOVER_CODE ||
                    (side == XO_CPU && !backends.info[j]->is_hand_tuned) ||
                    word_index(names.text, backends.name[j]) >= 0)
                    continue;
                phrase_join(&names, ", ", backends.name[j]);
                has_cpu_code = has_cpu_code || side == XO_CPU;
            }
        }
    }
    return names.text[0] ? phrase_of("Crossover's own %s (docs/lowlatency.md): %s.",
                                     has_cpu_code ? "code" : "CUDA code", names.text)
                         : names;
}

bool has_hand_tuned_cpu(const struct curve *curve)
{
    const struct backend_names backends = curve_backends(curve, XO_CPU);
    for (size_t i = 0; i < backends.count; i++)
        if (backends.info[i]->is_hand_tuned)
            return true;
    return false;
}

struct phrase alone_words(const struct curve *curve, const struct backend_info *gpu)
{
    const bool is_narrowed = gpu->kind == XO_LIBRARY && has_hand_tuned_cpu(curve) &&
                             curve_backends(curve, XO_CPU).count > 1;
    return phrase_of("%s %s", gpu->title, is_narrowed ? "against CPU libraries" : "only");
}
