#include "worker/module_file.h"

#include "analysis/verdict.h"
#include "base/memory.h"
#include "config/spelling.h"
#include "engine/buffers.h"
#include "ops/ops.h"

#include <ctype.h>
#include <stdlib.h>

/* Names go into lists, settings, file names and exported code. */
static xo_status check_name(const char *what, const char *name)
{
    if (name == NULL)
        return xo_fail(XO_BAD_INPUT, "%s has no name", what);
    bool is_plain = isalpha((unsigned char)name[0]) && strlen(name) < XO_NAME_BYTES;
    for (const char *at = name; *at != '\0'; at++)
        is_plain = is_plain && (isalnum((unsigned char)*at) || *at == '-' || *at == '_');
    if (is_plain)
        return xo_ok();
    return xo_fail(XO_BAD_INPUT,
                   "%s is named '%.60s'; use a letter, then up to %d letters, digits, - or _", what,
                   name, XO_NAME_BYTES - 2);
}

static xo_status check_backend(const xo_backend *backend)
{
    XO_TRY(check_name("a backend", backend->name));
    if (word_index(BEST_BACKEND ", " NO_BACKEND ", all", backend->name) >= 0)
        return xo_fail(XO_BAD_INPUT, "a backend cannot be named '%s'", backend->name);
    if (backend->op == NULL || backend->call == NULL)
        return xo_fail(XO_BAD_INPUT, "backend %s has no .%s", backend->name,
                       backend->op == NULL ? "op" : "call");
    if (backend->side != XO_GPU && (backend->traits & (XO_TAKES_GRAPH | XO_TAKES_MAPPED)))
        return xo_fail(XO_BAD_INPUT,
                       "backend %s takes graphs or mapped memory, so it needs .side = XO_GPU",
                       backend->name);
    for (int i = 0; i < XO_MAX_CHOICES; i++)
        if (backend->methods[i] != NULL && backend->methods[i][0] != '\0')
            XO_TRY(check_name("a method", backend->methods[i]));
    return xo_ok();
}

static xo_status check_operation(const xo_operation *op)
{
    XO_TRY(check_name("an operation", op->name));
    for (int i = 0; i < XO_MAX_OPERANDS && op->operands[i] != NULL; i++)
        XO_TRY(check_name("an operand", op->operands[i]));
    const char *lacking = op->summary == NULL       ? "summary"
                          : op->describe == NULL    ? "describe"
                          : op->operands[0] == NULL ? "operands"
                          : op->fill == NULL        ? "fill"
                          : op->residual == NULL    ? "residual"
                                                    : NULL;
    if (lacking != NULL)
        return xo_fail(XO_BAD_INPUT, "operation %s has no .%s", op->name, lacking);
    if (op->min_rank < 1 || op->min_rank > op->max_rank || op->max_rank > XO_MAX_RANK)
        return xo_fail(XO_BAD_INPUT, "operation %s needs 1 <= .min_rank <= .max_rank <= %d",
                       op->name, XO_MAX_RANK);
    if (op->reusable != NULL && word_index(operand_names(op).text, op->reusable) < 0)
        return status_at(op->name,
                         unknown_word("reusable operand", op->reusable, operand_names(op).text));
    return xo_ok();
}

xo_status check_declarations(const xo_module *module)
{
    for (const xo_backend *const *backend = module->backends; backend && *backend; backend++)
        XO_TRY(check_backend(*backend));
    for (const xo_operation *const *op = module->operations; op && *op; op++)
        XO_TRY(check_operation(*op));
    return xo_ok();
}

static bool passes_unwritten(const struct examples *examples)
{
    const xo_work *work = &examples->work;
    xo_call outputs = {0};
    for (int i = 0; i < XO_MAX_OPERANDS; i++)
        if (work->operand[i].use & XO_WRITTEN)
            outputs.operand[i] = memset(allocate_zeroed(work->operand[i].bytes, 1), POISON_BYTE,
                                        work->operand[i].bytes);
    const struct example *example = examples->example;
    const double residual =
        examples->op->residual(&examples->problem, &example->inputs, example->reference, &outputs);
    for (int i = 0; i < XO_MAX_OPERANDS; i++)
        free(outputs.operand[i]);
    return residual <= work->tolerance;
}

xo_status check_that_it_checks(const xo_operation *op)
{
    struct race_key key = {.batch_pattern = "1"};
    struct examples examples = {0};
    TEXT_SET(key.problem.op, op->name);
    XO_TRY(spell_type(op, "default", &key));
    XO_TRY(spell_variant(op, "default", &key));
    XO_TRY(spell_shape(op, "default", &key));
    /* An operation may decline a size as small as this. */
    if (key_resize(&key, 16, 0).code != XO_OK ||
        examples_for(&examples, op, &key.problem, 1).code != XO_OK)
        return xo_ok();
    const bool passes_poison = passes_unwritten(&examples);
    examples_release(&examples);
    if (passes_poison)
        return xo_fail(XO_BAD_INPUT,
                       "the check of %s passes an output that was never written, and is all NaN; "
                       "fmax and > drop a NaN, and xo_worse keeps it",
                       op->name);
    return xo_ok();
}
