#include "config/options.h"

#include "config/key_parser.h"
#include "config/spellings.h"
#include "ops/ops.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

enum { MAX_THREADS = 4096, MAX_ITERATIONS = 1000000000 };
/* With a deadline, every call's time is kept. */
enum { MAX_SINGLE_CALLS = 1000000 };

static xo_status apply_op(struct draft *draft, const char *item)
{
    XO_TRY(parse_operation(item, &draft->op, &draft->implied_type));
    TEXT_SET(draft->key.problem.op, draft->op->name);
    draft->key.problem.type = draft->implied_type;
    draft->alias = alias_named(item);
    /* Until the variant is applied, this keeps rfft and fft from counting as a repeat. */
    TEXT_SET(draft->key.problem.variant, draft->alias != NULL ? draft->alias->name : "");
    return xo_ok();
}

static xo_status apply_type(struct draft *draft, const char *item)
{
    if (draft->implied_type == XO_UNTYPED)
        return parse_type(draft->op, item, &draft->key);
    const struct phrase implied = word_at(TYPE_WORDS, (int)draft->implied_type);
    XO_TRY(
        parse_type(draft->op, strcasecmp(item, "default") == 0 ? implied.text : item, &draft->key));
    if (draft->key.problem.type == draft->implied_type)
        return xo_ok();
    const char *name = draft->alias != NULL ? draft->alias->name : draft->op->name;
    return xo_fail(XO_BAD_INPUT,
                   "%s contradicts %c%s, which is %s; write %s, or leave the type out", item,
                   BLAS_LETTERS[draft->implied_type], name, implied.text, name);
}

static xo_status apply_variant(struct draft *draft, const char *item)
{
    const struct op_alias *alias = draft->alias;
    if (alias == NULL || alias->variant == NULL)
        return parse_variant(draft->op, item, &draft->key);
    XO_TRY(parse_variant(draft->op, alias->variant, &draft->key));
    if (strcasecmp(item, "default") == 0)
        return xo_ok();
    XO_TRY(parse_variant(draft->op, item, &draft->key));
    struct phrase word;
    for (const char *rest = item; text_next_item(&rest, '+', &word);)
        if (strcasecmp(word.text, alias->variant) == 0)
            return xo_ok();
    const struct phrase both = phrase_of("%s+%s", alias->variant, item);
    if (parse_variant(draft->op, both.text, &draft->key).code == XO_OK)
        return xo_ok();
    return xo_fail(XO_BAD_INPUT,
                   "%s contradicts %s, which is %s; write %s, or leave the variant out", item,
                   alias->name, alias->variant, alias->op);
}

/* How to ask for a batch, in the place where the shape was typed. */
static struct phrase batch_example(const struct draft *draft, const char *shape, const char *batch)
{
    const struct op_alias *alias = draft->alias;
    const char *op = alias != NULL && !alias->is_batched ? alias->name : draft->op->name;
    struct phrase name = {""};
    if (draft->implied_type != XO_UNTYPED)
        phrase_add(&name, "%c", BLAS_LETTERS[draft->implied_type]);
    phrase_add(&name, "%s", op);
    if (draft->command == NULL)
        return phrase_of("op = %s, shape = %s and batch = %s", name.text, shape, batch);
    return phrase_of("crossover %s %s %s --batch %s", draft->command, name.text, shape, batch);
}

/* Array libraries put the batch before the shape, as a further dimension. */
static xo_status check_no_batch_in_shape(const struct draft *draft, const char *item, int max_rank)
{
    const char *rest = strpbrk(item, "xX"), *sign = strstr(item, "×");
    rest = sign != NULL && (rest == NULL || sign < rest) ? sign : rest;
    struct pattern batch, shape;
    if (rest != NULL && !draft->op->has_no_verdict &&
        parse_pattern(phrase_of("%.*s", (int)(rest - item), item).text, &batch).code == XO_OK &&
        parse_pattern(rest + (rest == sign ? strlen("×") : 1), &shape).code == XO_OK &&
        batch.rank == 1 && shape.rank == max_rank)
        return xo_fail(
            XO_BAD_INPUT,
            "'%.100s' has %d dimensions, but %s takes %d%s; if the first is the number of "
            "problems, write: %.250s",
            item, max_rank + 1,
            draft->alias != NULL && draft->alias->max_rank > 0 ? draft->alias->name
                                                               : draft->op->name,
            max_rank,
            word_index("symv, factor, eigh", draft->op->name) >= 0 ? ", the side of a square matrix"
                                                                   : "",
            batch_example(draft, pattern_text(&shape).text, pattern_text(&batch).text).text);
    if (draft->alias == NULL || !draft->alias->is_batched)
        return xo_ok();
    return xo_fail(
        XO_BAD_INPUT, "%s is %s with a batch; for 100 problems, write: %.300s", draft->alias->name,
        draft->op->name,
        batch_example(draft, strcasecmp(item, "default") == 0 ? "32x32x32" : item, "100").text);
}

static xo_status apply_shape(struct draft *draft, const char *item)
{
    const struct op_alias *alias = draft->alias;
    const bool has_own_rank = alias != NULL && alias->max_rank > 0;
    XO_TRY(
        check_no_batch_in_shape(draft, item, has_own_rank ? alias->max_rank : draft->op->max_rank));
    if (!has_own_rank)
        return parse_key_shape(draft->op, item, &draft->key);
    XO_TRY(parse_key_shape(draft->op, item, &draft->key));
    if (alias->min_rank < alias->max_rank && strchr(draft->key.shape_pattern, 'x') == NULL)
        return xo_fail(XO_BAD_INPUT,
                       "%s needs every length, as in 64x64 or 64x64x64; for one dimension, leave "
                       "out its n",
                       alias->name);
    xo_operation narrowed = *draft->op;
    narrowed.min_rank = alias->min_rank;
    narrowed.max_rank = alias->max_rank;
    return parse_key_shape(&narrowed, item, &draft->key);
}

static xo_status apply_batch(struct draft *draft, const char *item)
{
    struct pattern pattern;
    XO_TRY(parse_pattern(item, &pattern));
    if (pattern.rank != 1)
        return xo_fail(XO_BAD_INPUT, "a batch is one number, N or P, not '%s'", item);
    TEXT_SET(draft->key.batch_pattern, pattern_text(&pattern).text);
    if (key_uses(&draft->key, 'P') && !key_uses(&draft->key, 'N'))
        return xo_fail(XO_BAD_INPUT, "P is the second variable; use N where there is only one");
    return xo_ok();
}

static xo_status apply_sizes(struct draft *draft, const char *item)
{
    return parse_sizes(item, &draft->sizes);
}

static xo_status apply_sizes2(struct draft *draft, const char *item)
{
    return parse_sizes(item, &draft->sizes2);
}

static xo_status apply_deadline(struct draft *draft, const char *item)
{
    return strcasecmp(item, "none") == 0 ? xo_ok()
                                         : parse_duration(item, &draft->policy.deadline_s);
}

static xo_status apply_sides(struct draft *draft, const char *item)
{
    int side = 0;
    XO_TRY(choose_word("choice of sides", item, "cpu, gpu, both", &side));
    draft->policy.skips_side[XO_CPU] = side == XO_GPU;
    draft->policy.skips_side[XO_GPU] = side == XO_CPU;
    return xo_ok();
}

/* Which names exist depends on the modules, so the session checks them. */
static xo_status apply_backends(struct draft *draft, const char *item)
{
    struct phrase names = phrase_of("%s", draft->policy.backends);
    if (strcasecmp(item, "all") != 0)
        phrase_join(&names, ", ", item);
    return TEXT_SET(draft->policy.backends, names.text)
               ? xo_ok()
               : xo_fail(XO_BAD_INPUT, "the list of backends is longer than the limit of %zu bytes",
                         sizeof draft->policy.backends - 1);
}

static xo_status add_thread_counts(struct policy *policy, const struct sizes *counts)
{
    for (size_t i = 0; i < counts->count; i++) {
        int at = 0;
        while (at < policy->thread_count && policy->threads[at] != counts->values[i])
            at++;
        if (at == MAX_THREAD_COUNTS)
            return xo_fail(XO_BAD_INPUT, "more than the limit of %d thread counts",
                           MAX_THREAD_COUNTS);
        policy->threads[at] = (int)counts->values[i];
        policy->thread_count += at == policy->thread_count;
    }
    return xo_ok();
}

static xo_status apply_threads(struct draft *draft, const char *item)
{
    if (strcasecmp(item, "auto") == 0)
        return xo_ok();
    if (strcasecmp(item, "max") == 0)
        return add_thread_counts(&draft->policy, &(struct sizes){&(int64_t){ALL_THREADS}, 1, 0});
    struct sizes counts = {0};
    xo_status status = parse_counts(item, MAX_THREADS, &counts);
    if (status.code == XO_OK)
        status = add_thread_counts(&draft->policy, &counts);
    draft->sizes.tried += counts.tried;
    free(counts.values);
    return status;
}

static xo_status apply_bit(const char *what, const char *item, const char *words, unsigned *bits)
{
    int index = 0;
    XO_TRY(choose_word(what, item, words, &index));
    *bits |= 1U << index;
    return xo_ok();
}

static xo_status apply_launch(struct draft *draft, const char *item)
{
    return apply_bit("way to launch", item, LAUNCH_WORDS, &draft->policy.launches);
}

static xo_status apply_transfer(struct draft *draft, const char *item)
{
    return apply_bit("way to transfer", item, TRANSFER_WORDS, &draft->policy.transfers);
}

static xo_status apply_iterations(struct draft *draft, const char *item)
{
    if (strcasecmp(item, "auto") == 0)
        return xo_ok();
    return parse_count(item, draft->policy.deadline_s > 0 ? MAX_SINGLE_CALLS : MAX_ITERATIONS,
                       &draft->policy.iterations);
}

static xo_status apply_budget(struct draft *draft, const char *item)
{
    return parse_duration(item, &draft->policy.budget_s);
}

static xo_status apply_refine(struct draft *draft, const char *item)
{
    return choose_switch("answer", item, "no, yes, false, true, off, on, 0, 1",
                         &draft->policy.refines);
}

static xo_status apply_tie(struct draft *draft, const char *item)
{
    return parse_fraction(item, &draft->policy.tie);
}

static xo_status apply_timeout(struct draft *draft, const char *item)
{
    return parse_duration(item, &draft->policy.timeout_s);
}

static xo_status apply_seed(struct draft *draft, const char *item)
{
    errno = 0;
    draft->policy.seed = strtoull(item, NULL, 10);
    if (errno != 0 || item[strspn(item, DIGITS)] != '\0')
        return xo_fail(XO_BAD_INPUT, "expected a whole number below 2^64, not '%s'", item);
    return xo_ok();
}

/* The rows of the scenario's axes are empty here: option_at takes them from AXES. */
static const struct option OPTIONS[OPTION_COUNT] = {
    [OPTION_OP] = {"op", MULTIPLIES, NULL, "the operation; `crossover list` names them", apply_op},
    [OPTION_TYPE] = {"type", MULTIPLIES, "default",
                     "f32, f64, c32, ...; by default the first that `list` names", apply_type},
    [OPTION_VARIANT] = {"variant", MULTIPLIES, "default",
                        "the form of the operation, such as t (transposed) or t+col",
                        apply_variant},
    [OPTION_SHAPE] = {"shape", MULTIPLIES, "default",
                      "such as 100x100 or 10xN, where N takes each of the sizes", apply_shape},
    [OPTION_BATCH] = {"batch", MULTIPLIES, "1", "problems per call: a number, N or P", apply_batch},

    [OPTION_SIZES] = {"sizes", COLLECTS, "8..4096",
                      "the values of N: 100, 8..4k (doubling), 100..1000 +100", apply_sizes},
    [OPTION_SIZES2] = {"sizes2", COLLECTS, "8..4096",
                       "the values of P, a second variable, as in the shape NxP", apply_sizes2},
    [OPTION_DEADLINE] = {"deadline", SINGLE, "none",
                         "a time that no call may exceed, such as 50us; misses are counted",
                         apply_deadline},
    [OPTION_SIDES] = {"sides", SINGLE, "both", "the sides to measure: both, cpu or gpu",
                      apply_sides},
    [OPTION_BACKENDS] = {"backends", COLLECTS, "all",
                         "the backends to measure; `crossover list` names them", apply_backends},
    [OPTION_THREADS] = {"threads", COLLECTS, "auto",
                        "CPU thread counts to try, or max; auto finds the fastest", apply_threads},
    [OPTION_LAUNCH] = {"launch", COLLECTS, LAUNCH_WORDS,
                       "GPU launches to try: ordinary calls, or a CUDA graph", apply_launch},
    [OPTION_TRANSFER] = {"transfer", COLLECTS, TRANSFER_WORDS,
                         "ways to the GPU to try: copy the data, or read it in place",
                         apply_transfer},
    [OPTION_ITERATIONS] = {"iterations", SINGLE, "auto",
                           "timed calls per candidate; auto stops once the result is clear",
                           apply_iterations},
    [OPTION_BUDGET] = {"budget", SINGLE, "200ms",
                       "how long to time each candidate when the result is close", apply_budget},
    [OPTION_REFINE] = {"refine", SINGLE, "yes", "add sizes near each crossover, to narrow it",
                       apply_refine},
    [OPTION_TIE] = {"tie", SINGLE, "5%", "a difference too small to be a win", apply_tie},
    [OPTION_TIMEOUT] = {"timeout", SINGLE, "120s",
                        "the longest that one step of a candidate may take", apply_timeout},
    [OPTION_SEED] = {"seed", SINGLE, "1", "the seed for the random input data", apply_seed},
};

struct option option_at(int id)
{
    if (OPTIONS[id].name != NULL)
        return OPTIONS[id];
    const struct scenario_axis *axis = &AXES[id - OPTION_FIRST_AXIS];
    return (struct option){axis->name, MULTIPLIES, axis->default_value, axis->summary, NULL};
}

xo_status option_apply(int id, struct draft *draft, const char *item)
{
    if (OPTIONS[id].apply != NULL)
        return OPTIONS[id].apply(draft, item);
    struct scenario *scenario = &draft->key.scenario;
    XO_TRY(AXES[id - OPTION_FIRST_AXIS].parse(item, scenario));
    if (scenario->idle_s > 0 && scenario->queue_depth > 0)
        return xo_fail(XO_BAD_INPUT, "idle calls are timed singly, so they cannot be queued");
    if (draft->policy.deadline_s > 0 && scenario->queue_depth > 0)
        return xo_fail(XO_BAD_INPUT,
                       "calls with a deadline are timed singly, so they cannot be queued");
    return id == OPTION_DATA ? normalise_placement(draft->op, &draft->key) : xo_ok();
}

struct phrase option_names(void)
{
    struct phrase names = {""};
    for (int id = 0; id < OPTION_COUNT; id++)
        phrase_join(&names, ", ", option_at(id).name);
    return names;
}

xo_status option_named(const char *key, int *id)
{
    const struct phrase hint = key_hint(key, "");
    if (word_index(option_names().text, key) < 0 && hint.text[0] != '\0')
        return xo_fail(XO_BAD_INPUT, "unknown key '%s'; %.400s", key, hint.text);
    return choose_word("key", key, option_names().text, id);
}

bool option_may_take(enum option_id id, const char *word)
{
    if (isdigit((unsigned char)word[0]))
        return true;
    if (id == OPTION_BACKENDS)
        return word_index(CROSSOVER_BACKENDS, word) >= 0;
    bool is_taken = false;
    for (size_t i = 0; operation_at(i) != NULL && word[0] != '\0' && !is_taken; i++) {
        const xo_operation *op = operation_at(i);
        struct draft draft = {.op = op,
                              .implied_type = XO_UNTYPED,
                              .key.problem = {.rank = op->min_rank, .dim = {1, 1, 1}, .batch = 1}};
        is_taken = option_apply((int)id, &draft, word).code == XO_OK;
        free(draft.sizes.values);
        free(draft.sizes2.values);
    }
    return is_taken;
}
