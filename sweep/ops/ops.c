#include "ops/ops.h"

#include "base/memory.h"
#include "model/version_2.h"

#include <crossover/operations.h>

#include <strings.h>

extern const xo_operation gemv_operation, gemm_operation, dot_operation, axpy_operation,
    fft_operation, sort_operation, copy_operation, noop_operation;
extern const xo_operation symv_operation, syrk_operation, trsm_operation, nrm2_operation,
    scal_operation, factor_operation, solve_operation, eigh_operation, svd_operation,
    convolve_operation;

static const xo_operation *const OPERATIONS[] = {
    &gemv_operation,  &gemm_operation, &dot_operation,  &axpy_operation, &symv_operation,
    &syrk_operation,  &trsm_operation, &nrm2_operation, &scal_operation, &factor_operation,
    &solve_operation, &eigh_operation, &svd_operation,  &fft_operation,  &convolve_operation,
    &sort_operation,  &copy_operation, &noop_operation,
};

/* A backend that was written before one of these would ignore it, and compute something else. */
static const struct {
    const char *op, *word;
} LATER_VARIANTS[] = {
    {"gemv", XO_ACCUMULATE}, {"gemm", XO_ACCUMULATE}, {"fft", "inverse"}, {"fft", "inplace"}};

/* Global, because the libraries that hold these operations are loaded for the whole process. */
static struct {
    xo_operation op;
    int interface_version;
} registered[MAX_PLUGIN_OPERATIONS];

static bool is_registered(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(registered) && registered[i].op.name != NULL; i++)
        if (strcasecmp(registered[i].op.name, name) == 0)
            return true;
    return false;
}

bool operation_name_is_reserved(const char *name)
{
    return word_index("gemv, gemm, dot, axpy, fft, sort, copy, noop", name) >= 0;
}

const xo_operation *operation_at(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(OPERATIONS); i++)
        if (!is_registered(OPERATIONS[i]->name) && index-- == 0)
            return OPERATIONS[i];
    return index < COUNT_OF(registered) && registered[index].op.name ? &registered[index].op : NULL;
}

const xo_operation *operation_named(const char *name)
{
    for (size_t i = 0; operation_at(i) != NULL; i++)
        if (strcasecmp(operation_at(i)->name, name) == 0)
            return operation_at(i);
    return NULL;
}

bool operation_is_built_in(const xo_operation *op)
{
    for (size_t i = 0; i < COUNT_OF(OPERATIONS); i++)
        if (OPERATIONS[i] == op)
            return true;
    return false;
}

xo_status operation_register(const xo_operation *op, int interface_version)
{
    if (operation_name_is_reserved(op->name) || is_registered(op->name))
        return xo_fail(XO_BAD_INPUT, "there is an operation named %s already", op->name);
    for (size_t i = 0; i < COUNT_OF(registered); i++) {
        if (registered[i].op.name == NULL) {
            registered[i].op = *op;
            registered[i].op.types &= interface_version < 3 ? XO_BASIC_TYPES : ~0U;
            registered[i].interface_version = interface_version;
            return xo_ok();
        }
    }
    return xo_fail(XO_BAD_INPUT, "plug-ins may add %d operations at most", MAX_PLUGIN_OPERATIONS);
}

struct phrase operation_names(void)
{
    struct phrase names = {""};
    for (size_t i = 0; operation_at(i) != NULL; i++)
        phrase_join(&names, ", ", operation_at(i)->name);
    return names;
}

struct phrase operand_names(const xo_operation *op)
{
    struct phrase names = {""};
    for (int i = 0; i < XO_MAX_OPERANDS && op->operands[i] != NULL; i++)
        phrase_join(&names, ", ", op->operands[i]);
    return names;
}

struct phrase type_names(const xo_operation *op)
{
    struct phrase names = {""};
    for (int type = 0; word_at(TYPE_WORDS, type).text[0] != '?'; type++)
        if (type != XO_UNTYPED && (op->types & (1U << type)))
            phrase_join(&names, ", ", word_at(TYPE_WORDS, type).text);
    return names;
}

struct phrase variant_names(const xo_operation *op)
{
    struct phrase names = {""}, word;
    for (int group = 0; group < XO_MAX_CHOICES; group++)
        for (const char *rest = op->variants[group]; text_next_item(&rest, '|', &word);)
            phrase_join(&names, ", ", word.text);
    return names;
}

xo_status check_backend_takes(const xo_backend *backend, const xo_problem *problem)
{
    if (problem->type != XO_UNTYPED && !(backend->types & 1U << problem->type))
        return xo_fail(XO_UNSUPPORTED, "does not take %s",
                       word_at(TYPE_WORDS, (int)problem->type).text);
    for (size_t i = 0; i < COUNT_OF(LATER_VARIANTS); i++) {
        const char *word = LATER_VARIANTS[i].word;
        if (strcmp(LATER_VARIANTS[i].op, problem->op) == 0 && xo_has_variant(problem, word) &&
            (backend->later_variants == NULL || word_index(backend->later_variants, word) < 0))
            return xo_fail(XO_UNSUPPORTED, "does not take the variant %s", word);
    }
    return xo_ok();
}

bool operation_has_verdict(const char *name)
{
    const xo_operation *op = operation_named(name);
    return op == NULL || !op->has_no_verdict;
}

xo_status describe_work(const xo_operation *op, const xo_problem *problem, xo_work *work)
{
    double elements = (double)problem->batch;
    for (int i = 0; i < problem->rank; i++)
        elements *= (double)problem->dim[i];
    if (elements > 0x1p48)
        return xo_fail(XO_BAD_INPUT, "%s %s is too large: with its batch, over 2^48 elements",
                       op->name, shape_text(problem).text);
    *work = (xo_work){0};
    const xo_status described = op->describe(problem, work);
    for (size_t i = 0; i < COUNT_OF(registered); i++)
        if (op == &registered[i].op && registered[i].interface_version < 3)
            work_from_version_2(work);
    /* Always XO_BAD_INPUT, since a plug-in's own code could lead to a different exit code. */
    if (described.code != XO_OK)
        return xo_fail(XO_BAD_INPUT, "%s", described.message);
    for (int i = 0; i < XO_MAX_OPERANDS; i++) {
        xo_operand *operand = &work->operand[i];
        if ((operand->bytes > 0) != (operand->use != 0) ||
            (operand->bytes > 0 && op->operands[i] == NULL))
            return xo_fail(XO_BAD_INPUT, "operand %d of %s needs a name, bytes and a use", i,
                           op->name);
        if ((operand->use & XO_READ) && (operand->use & XO_WRITTEN) && op->residual_after == NULL)
            operand->use |= XO_DESTROYED;
    }
    if (work->reference_bytes > 0 && op->reference == NULL)
        return xo_fail(XO_BAD_INPUT, "%s has reference_bytes, but no reference", op->name);
    return xo_ok();
}

void operand_homes(const xo_operation *op, const struct race_key *key, const xo_work *work,
                   xo_place home[XO_MAX_OPERANDS])
{
    for (int i = 0; i < XO_MAX_OPERANDS; i++)
        home[i] =
            work->operand[i].has_fixed_home
                ? work->operand[i].fixed_home
                : place_of_operand(&key->scenario.data, op->operands[i] ? op->operands[i] : "");
}

bool changes_between_calls(const xo_operation *op, const struct placement *data,
                           const xo_work *work, const xo_place home[XO_MAX_OPERANDS], int operand)
{
    if (home[operand] != XO_RESIDENT || (work->operand[operand].use & XO_WRITTEN))
        return true;
    return placement_is_all(data, XO_RESIDENT) && !work->operand[operand].has_fixed_home &&
           (op->reusable == NULL || strcmp(op->reusable, op->operands[operand]) != 0);
}

double crossing_bytes(const struct race_key *key, xo_side side)
{
    const xo_operation *op = operation_named(key->problem.op);
    xo_work work = {0};
    xo_place home[XO_MAX_OPERANDS];
    if (op == NULL || describe_work(op, &key->problem, &work).code != XO_OK)
        return 0;
    operand_homes(op, key, &work, home);
    double bytes = 0;
    for (int i = 0; i < XO_MAX_OPERANDS; i++) {
        const int trips = !!(work.operand[i].use & XO_READ) + !!(work.operand[i].use & XO_WRITTEN);
        if (home[i] == (side == XO_CPU ? XO_IN_GPU : XO_IN_HOST))
            bytes += trips * (double)work.operand[i].bytes;
    }
    return bytes;
}
