#include "print/wording.h"

#include "base/memory.h"
#include "base/units.h"
#include "config/spelling.h"
#include "model/policy.h"
#include "ops/ops.h"

#include <inttypes.h>
#include <math.h>

/* In bytes. A sentence that would not fit a phrase beside its subject skips to its last range. */
enum { LONGEST_SENTENCE = 400, SKIP_AFTER = 220 };

struct rewording {
    const char *word, *reading;
};

static const struct rewording TITLES[] = {
    {"openblas", "OpenBLAS"}, {"fftw", "FFTW"}, {"cublas", "cuBLAS"}, {"cufft", "cuFFT"},
    {"cuda", "CUDA runtime"}, {"cub", "CUB"},   {"thrust", "Thrust"}, {BEST_BACKEND, "the GPU"},
};

/* The plain choice goes without saying. */
static const struct rewording SETTINGS[] = {
    {"launch=stream", ""},         {"launch=graph", "graph"}, {"transfer=copy", ""},
    {"transfer=mapped", "mapped"}, {"threads=1", "1 thread"},
};

static const struct rewording VARIANTS[] = {
    {"n", ""},  {"t", "transposed"}, {"col", "column-major"}, {"device", "within the GPU"},
    {"nn", ""}, {"tf32", "TF32"},    {"random", ""},          {"few", "few distinct"},
};

static const struct rewording CLASSES[] = {
    {"power-of-two", "powers of two"},
    {"smooth", "smooth sizes"},
    {"small-prime", "sizes with a largest prime factor of 11 or 13"},
    {"medium-prime", "sizes with a largest prime factor from 17 to 127"},
    {"large-prime", "sizes with a prime factor above 127"},
};

static const struct rewording PLACES[] = {
    {"host", "data on the host"},
    {"gpu", "data on the GPU"},
    {"resident", "all data resident"},
    {"A:resident", "matrix resident"},
};

static const struct rewording OPERANDS[] = {{"in", "the input"}, {"out", "the output"}};

static const char *reworded(const struct rewording *table, size_t count, const char *word)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(table[i].word, word) == 0)
            return table[i].reading;
    return word;
}

#define REWORDED(table, word) reworded(table, COUNT_OF(table), word)

const char *backend_title(const char *backend)
{
    return REWORDED(TITLES, backend);
}

bool is_vendor_library(const char *backend)
{
    return word_index(VENDOR_LIBRARIES, backend) >= 0;
}

struct phrase setting_words(const struct measurement *row)
{
    struct phrase words = {""}, item;
    for (const char *rest = row->setting; text_next_item(&rest, ' ', &item);) {
        const char *reading = REWORDED(SETTINGS, item.text), *value = strchr(reading, '=');
        const bool is_threads = strncmp(reading, "threads=", 8) == 0;
        phrase_join(
            &words, ", ",
            phrase_of("%s%s", value ? value + 1 : reading, is_threads ? " threads" : "").text);
    }
    return words;
}

struct phrase candidate_words(const struct measurement *row)
{
    struct phrase words = phrase_of("%s", backend_title(row->backend));
    phrase_join(&words, ", ", setting_words(row).text);
    return words;
}

static struct phrase kind_words(const xo_problem *problem, const char *shape, const char *batch)
{
    struct phrase words = phrase_of("%s", problem->op), item;
    if (problem->type != XO_UNTYPED)
        phrase_add(&words, " %s", word_at(TYPE_WORDS, (int)problem->type).text);
    const char *separator = " ";
    for (const char *rest = shape; text_next_item(&rest, 'x', &item); separator = "×")
        phrase_join(&words, separator, item.text);
    for (const char *rest = problem->variant; text_next_item(&rest, '+', &item);)
        phrase_join(&words, " ", REWORDED(VARIANTS, item.text));
    if (strcmp(batch, "1") != 0)
        phrase_add(&words, ", batch %s", batch);
    return words;
}

struct phrase problem_words(const struct race_key *key)
{
    return kind_words(&key->problem, shape_text(&key->problem).text,
                      phrase_of("%" PRId64, key->problem.batch).text);
}

struct phrase map_words(const struct race_key *key)
{
    return kind_words(&key->problem, key->shape_pattern, key->batch_pattern);
}

struct phrase curve_words(const struct race_key *key)
{
    struct phrase words = map_words(key);
    if (key->size2 != 0)
        phrase_add(&words, ", P = %" PRId64, key->size2);
    if (strchr(key->shape_pattern, 'N') != NULL)
        phrase_join(&words, ", ", REWORDED(CLASSES, key->size_class));
    return words;
}

static struct phrase data_words(const char *data)
{
    if (REWORDED(PLACES, data) != data)
        return phrase_of("%s", REWORDED(PLACES, data));
    struct phrase words = {""}, item;
    while (text_next_item(&data, '+', &item)) {
        const int name_length = (int)strcspn(item.text, ":");
        const char *place = strstr(item.text, ":gpu") ? "on the GPU" : "resident";
        phrase_join(&words, ", ", phrase_of("%.*s %s", name_length, item.text, place).text);
    }
    return words;
}

struct phrase scenario_words(const struct race_key *key)
{
    const struct scenario *scenario = &key->scenario;
    struct phrase words = {""};
    if (operation_has_verdict(key->problem.op))
        words = data_words(scenario->data);
    if (scenario->is_pinned)
        phrase_join(&words, ", ", "pinned");
    if (scenario->queue_depth > 0)
        phrase_join(&words, ", ", phrase_of("%d calls queued", scenario->queue_depth).text);
    if (scenario->is_cold)
        phrase_join(&words, ", ", "cold cache");
    if (scenario->idle_s > 0)
        phrase_join(&words, ", ", phrase_of("%s idle", idle_text(scenario).text).text);
    return words;
}

static struct phrase extent_words(const struct range *range, bool is_first, bool is_last)
{
    const int64_t from = range->size_from, to = range->size_to;
    if (from == 0)
        return phrase_of("%s", "");
    if (is_first && is_last && from != to)
        return phrase_of(" at every size from %" PRId64 " to %" PRId64, from, to);
    if (is_decisive(range->winner) && is_first != is_last)
        return is_first ? phrase_of(" up to %" PRId64, to) : phrase_of(" from %" PRId64, from);
    if (from == to)
        return phrase_of(" at %" PRId64, from);
    return phrase_of(" from %" PRId64 " to %" PRId64, from, to);
}

/* Ties and noise take turns around a crossover. A sentence has them as one range, which is `unsure`
 * unless all of it is a tie. */
static bool next_worded_range(const struct curve *curve, const char *backend, size_t *next,
                              struct range *range)
{
    if (!curve_next_range(curve, backend, next, range))
        return false;
    struct range following;
    for (size_t ahead = *next;
         is_undecided(range->winner) && curve_next_range(curve, backend, &ahead, &following) &&
         is_undecided(following.winner);
         *next = ahead)
        *range = (struct range){range->size_from, following.size_to, WINNER_UNSURE};
    return true;
}

static struct phrase listing_words(const struct curve *curve, const char *backend,
                                   size_t skip_after)
{
    const char *const subjects[] = {"the CPU", backend_title(backend), "they tie",
                                    "no clear winner", "not measured"};
    struct phrase words = {""};
    struct range range, skipped = {0};
    bool has_verb = false;
    for (size_t next = 0; next_worded_range(curve, backend, &next, &range);) {
        const bool is_first = words.text[0] == '\0', is_win = is_decisive(range.winner);
        if (strlen(words.text) > skip_after && next < curve->race_count) {
            skipped.size_from = skipped.size_from > 0 ? skipped.size_from : range.size_from;
            skipped.size_to = range.size_to;
            continue;
        }
        if (skipped.size_from > 0) {
            phrase_add(&words, ", mixed results (see crossovers.csv) from %" PRId64 " to %" PRId64,
                       skipped.size_from, skipped.size_to);
            has_verb = false;
        }
        phrase_join(&words, ", ", subjects[range.winner]);
        phrase_add(&words, "%s%s", is_win && !has_verb ? " wins" : "",
                   extent_words(&range, is_first, next == curve->race_count).text);
        has_verb = is_win;
    }
    return words;
}

struct phrase ranges_words(const struct curve *curve, const char *backend)
{
    const struct phrase whole = listing_words(curve, backend, SIZE_MAX);
    return strlen(whole.text) <= LONGEST_SENTENCE ? whole
                                                  : listing_words(curve, backend, SKIP_AFTER);
}

static struct phrase least_time_words(const struct race *race)
{
    const struct verdict sides = race_verdict(race, BEST_BACKEND);
    const struct measurement *row = sides.cpu != NULL ? sides.cpu : sides.gpu;
    if (row == NULL)
        return phrase_of("%s", "");
    struct phrase words = readable_seconds(row->time_s.value);
    if (race->key.size > 0)
        phrase_add(&words, " at N = %" PRId64, race->key.size);
    phrase_add(&words, " (%s)", candidate_words(row).text);
    return words;
}

struct phrase least_times_words(const struct curve *curve)
{
    size_t first = 0, last = curve->race_count - 1;
    while (first < last && least_time_words(curve->races[first]).text[0] == '\0')
        first++;
    while (first < last && least_time_words(curve->races[last]).text[0] == '\0')
        last--;
    struct phrase times = least_time_words(curve->races[first]);
    if (times.text[0] == '\0')
        return phrase_of("No candidate has a time");
    if (last > first)
        phrase_join(&times, " to ", least_time_words(curve->races[last]).text);
    const bool has_verdict = operation_has_verdict(curve_key(curve)->problem.op);
    return phrase_of("%sAt best, a call takes %s%s",
                     has_verdict ? "No verdict, since only one side has times. " : "",
                     last > first ? "from " : "", times.text);
}

static struct phrase factor_words(const char *faster, const char *slower, struct estimate ratio)
{
    return phrase_of("%s is %s× faster than %s (%s to %s)", faster,
                     readable_number(ratio.value).text, slower, readable_number(ratio.low).text,
                     readable_number(ratio.high).text);
}

struct phrase verdict_words(const struct verdict *verdict, double tie)
{
    if (verdict->winner == WINNER_UNMEASURED)
        return phrase_of("nothing was measured on the %s", verdict->cpu == NULL ? "CPU" : "GPU");
    const char *cpu = backend_title(verdict->cpu->backend);
    const char *gpu = backend_title(verdict->gpu->backend);
    const struct estimate ratio = verdict->speedup;
    if (verdict->winner == WINNER_GPU)
        return factor_words(gpu, cpu, ratio);
    if (verdict->winner == WINNER_CPU)
        return factor_words(cpu, gpu,
                            (struct estimate){1 / ratio.value, 1 / ratio.high, 1 / ratio.low});
    return phrase_of("%s runs at %s× the speed of %s (%s to %s), and a win must clear %g%%", gpu,
                     readable_number(ratio.value).text, cpu, readable_number(ratio.low).text,
                     readable_number(ratio.high).text, 100 * tie);
}

static struct phrase with_and(struct phrase list)
{
    const char *last = strrchr(list.text, ',');
    return last != NULL ? phrase_of("%.*s and%s", (int)(last - list.text), list.text, last + 1)
                        : list;
}

/* "moving A and x to the GPU and y back": the transfers of the side that `home` is not on. */
static struct phrase transfer_words(const struct race_key *key, xo_place home, const char *side)
{
    const xo_operation *op = operation_named(key->problem.op);
    struct phrase words = {""}, inputs = {""}, outputs = {""};
    xo_work work;
    xo_place homes[XO_MAX_OPERANDS];
    if (op == NULL || describe_work(op, &key->problem, &work).code != XO_OK)
        return phrase_of("any transfers");
    operand_homes(op, key, &work, homes);
    for (int i = 0; i < XO_MAX_OPERANDS; i++) {
        if (homes[i] == home && (work.operand[i].use & XO_READ))
            phrase_join(&inputs, ", ", REWORDED(OPERANDS, op->operands[i]));
        if (homes[i] == home && (work.operand[i].use & XO_WRITTEN))
            phrase_join(&outputs, ", ", REWORDED(OPERANDS, op->operands[i]));
    }
    if (inputs.text[0] != '\0')
        phrase_add(&words, "moving %s to the %s", with_and(inputs).text, side);
    if (outputs.text[0] != '\0')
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
               strstr(scenario->data, "resident") ? ", with the one upload of resident data," : "");
    return words;
}

struct phrase failure_words(const struct measurement *row)
{
    if (strcmp(row->backend, NO_BACKEND) == 0)
        return phrase_of("no %s time: %s", row->side == XO_CPU ? "CPU" : "GPU", row->note);
    if (row->status == XO_UNSUPPORTED)
        return phrase_of("%s declined: %s", candidate_words(row).text, row->note);
    return phrase_of("%s: %s (%s)", candidate_words(row).text,
                     word_at(STATUS_WORDS, (int)row->status).text, row->note);
}

static bool is_caveat(const struct measurement *row)
{
    return strncmp(row->note, XO_CAVEAT, strlen(XO_CAVEAT)) == 0;
}

struct phrase price_words(const struct curve *curve, const char *backend)
{
    for (size_t i = 0; i < curve->race_count; i++) {
        const struct verdict verdict = race_verdict(curve->races[i], backend);
        if (verdict.gpu != NULL && verdict.winner != WINNER_CPU && verdict.gpu->note[0] != '\0' &&
            !is_caveat(verdict.gpu))
            return phrase_of("%s%s%s: %s", backend_title(backend),
                             curve->races[i]->key.problem.rank > 0 ? " at " : "",
                             shape_text(&curve->races[i]->key.problem).text, verdict.gpu->note);
    }
    return phrase_of("%s", "");
}

struct phrase caveat_words(const struct curve *curve)
{
    for (size_t i = 0; i < curve->race_count; i++) {
        const struct race *race = curve->races[i];
        for (const struct measurement *row = race->rows; row < race->rows + race->row_count; row++)
            if (is_caveat(row))
                return phrase_of("Caveat: %s at %s: %s", candidate_words(row).text,
                                 shape_text(&race->key.problem).text,
                                 row->note + strlen(XO_CAVEAT));
    }
    return phrase_of("%s", "");
}

struct phrase own_code_words(const struct curves *curves)
{
    struct phrase names = {""};
    for (size_t i = 0; i < curves->count; i++) {
        const struct backend_names backends = curve_backends(&curves->items[i], XO_GPU);
        for (size_t j = 0; j < backends.count; j++)
            if (word_index("kernels, direct, persistent", backends.name[j]) >= 0 &&
                word_index(names.text, backends.name[j]) < 0)
                phrase_join(&names, ", ", backends.name[j]);
    }
    return names.text[0]
               ? phrase_of("Crossover's own CUDA code (docs/lowlatency.md): %s.", names.text)
               : names;
}

double rate_of(const struct measurement *row)
{
    return isnan(row->gflops) ? row->elements_per_s / 1e6 : row->gflops;
}

const char *curve_rate_unit(const struct curve *curve)
{
    for (size_t i = 0; i < curve->race_count; i++)
        for (size_t j = 0; j < curve->races[i]->row_count; j++)
            if (isnan(curve->races[i]->rows[j].gflops) &&
                curve->races[i]->rows[j].elements_per_s > 0)
                return "M elements/s";
    return "GFLOP/s";
}

struct phrase cpu_words(const struct machine *machine)
{
    return phrase_of("%s, %d CPU%s", machine->cpu, machine->cpu_count,
                     machine->cpu_count == 1 ? "" : "s");
}

struct phrase gpu_words(const struct machine *machine)
{
    if (machine->gpu[0] == '\0')
        return phrase_of("no GPU");
    return phrase_of("%s%s", machine->gpu,
                     machine->is_gpu_recorded ? ", recorded on another machine" : "");
}
