#include "config/key_parser.h"

#include "base/grammar.h"
#include "config/spellings.h"
#include "ops/ops.h"

#include <ctype.h>
#include <strings.h>

static bool is_default(const char *text)
{
    return strcasecmp(text, "default") == 0;
}

xo_status parse_operation(const char *text, const xo_operation **op, xo_type *type)
{
    const struct op_alias *alias = alias_named(text);
    const struct phrase routine = routine_name(text);
    const char *name = routine.text;
    *type = XO_UNTYPED;
    *op = operation_named(alias != NULL ? alias->op : text);
    if (*op != NULL && (alias == NULL || strcasecmp(alias->name, name) == 0))
        return xo_ok();
    if (word_index("hgemm, hgemv", name) >= 0)
        return xo_fail(XO_BAD_INPUT, "for half precision, write %s with the type f16", name + 1);
    if (word_index("eig, eigvals, geev, sgeev, dgeev", name) >= 0)
        return xo_fail(XO_BAD_INPUT, "%s is not raced; eigh is, but only for symmetric matrices",
                       text);
    const char *letter = strchrnul(BLAS_LETTERS, tolower((unsigned char)name[0]));
    if (*letter == '\0' ||
        (*op == NULL &&
         word_index("gemv, gemm, axpy, dot, dotu, dotc, symv, syrk, trsm, nrm2, scal", name + 1) <
             0))
        return unknown_word("operation", text, operation_names().text);
    if (strcasecmp(name + 1, "dotc") == 0)
        return xo_fail(XO_BAD_INPUT, "dot does not conjugate; %cdotu does the same work as %s",
                       *letter, text);
    *type = (xo_type)(strlen(BLAS_LETTERS) - strlen(letter));
    if (*op == NULL)
        *op = operation_named(strcasecmp(name + 1, "dotu") == 0 ? "dot" : name + 1);
    return xo_ok();
}

xo_status parse_type(const xo_operation *op, const char *text, struct race_key *key)
{
    const struct phrase offered = type_names(op);
    int type = word_index(TYPE_WORDS,
                          is_default(text) ? word_at(offered.text, 0).text : type_spelled(text));
    if (type < 0 && !is_default(text))
        return unknown_word("type", text, op->types != 0 ? offered.text : TYPE_WORDS);
    if (op->type_is_precision && xo_is_complex((xo_type)type))
        type = type == XO_C32 ? XO_F32 : XO_F64;
    if (op->types == 0)
        type = XO_UNTYPED;
    else if (type < 0 || !(op->types & (1U << type)))
        return xo_fail(XO_BAD_INPUT, "%s has no type %s; choose from %s", op->name, text,
                       offered.text);
    key->problem.type = (xo_type)type;
    return xo_ok();
}

/* The word of one group that `text` asks for, or the group's default. */
static xo_status choose_in_group(const char *group, const char *text, struct phrase *choice)
{
    struct phrase word, typed;
    bool is_asked = false;
    for (int index = 0; text_next_item(&group, '|', &word); index++) {
        if (index == 0)
            *choice = word;
        for (const char *rest = text; text_next_item(&rest, '+', &typed);) {
            if (strcasecmp(typed.text, word.text) != 0)
                continue;
            if (is_asked)
                return xo_fail(XO_BAD_INPUT,
                               "'%s' and '%s' exclude each other; a comma between them runs both",
                               choice->text, word.text);
            is_asked = true;
            *choice = word;
        }
    }
    return xo_ok();
}

xo_status parse_variant(const xo_operation *op, const char *text, struct race_key *key)
{
    const struct phrase offered = variant_names(op);
    struct phrase word = {""}, variant = {""};
    if (offered.text[0] == '\0' && !is_default(text))
        return xo_fail(XO_BAD_INPUT, "%s has no variants", op->name);
    for (const char *rest = text; !is_default(text) && text_next_item(&rest, '+', &word);)
        if (word_index(offered.text, word.text) < 0)
            return unknown_word(phrase_of("variant of %s,", op->name).text, word.text,
                                offered.text);
    for (int group = 0; group < XO_MAX_CHOICES && op->variants[group] != NULL; group++) {
        XO_TRY(choose_in_group(op->variants[group], text, &word));
        phrase_join(&variant, "+", word.text);
    }
    TEXT_SET(key->problem.variant, variant.text);
    return xo_ok();
}

xo_status parse_key_shape(const xo_operation *op, const char *text, struct race_key *key)
{
    struct pattern pattern = {op->min_rank, {{1, 'N'}}};
    if (!is_default(text))
        XO_TRY(parse_pattern(text, &pattern));
    /* One length stands for all: "gemv 100" is 100x100. */
    if (is_default(text) || (pattern.rank == 1 && op->min_rank > 1))
        for (pattern.rank = 0; pattern.rank < op->min_rank; pattern.rank++)
            pattern.term[pattern.rank] = pattern.term[0];
    if (pattern.rank < op->min_rank || pattern.rank > op->max_rank)
        return xo_fail(XO_BAD_INPUT, "'%s' has %d dimensions, but %s is %s", text, pattern.rank,
                       op->name, op->summary);
    TEXT_SET(key->shape_pattern, pattern_text(&pattern).text);
    return xo_ok();
}

static bool is_always_resident(const xo_operand *operand)
{
    return operand->has_fixed_home && operand->fixed_home == XO_RESIDENT;
}

static xo_status check_named_operands(const xo_operation *op, const struct race_key *key,
                                      const xo_work *work)
{
    const struct placement *typed = &key->scenario.data;
    for (int i = 0, operand = 0; i < typed->named_count; i++) {
        if (op->operands[0] == NULL)
            return xo_fail(XO_BAD_INPUT, "%s has no operands", op->name);
        XO_TRY(choose_word(phrase_of("operand of %s,", op->name).text, typed->named[i].operand,
                           operand_names(op).text, &operand));
        if (is_always_resident(&work->operand[operand]) && typed->named[i].place != XO_RESIDENT)
            return xo_fail(XO_BAD_INPUT, "the %s of %s is always resident", op->operands[operand],
                           op->name);
        if (work->operand[operand].bytes == 0 && typed->named[i].place != XO_IN_HOST)
            return xo_fail(XO_BAD_INPUT, "%s %s has no operand %s", op->name, key->problem.variant,
                           op->operands[operand]);
    }
    return xo_ok();
}

xo_status normalise_placement(const xo_operation *op, struct race_key *key)
{
    xo_work work;
    XO_TRY(describe_work(op, &key->problem, &work));
    XO_TRY(check_named_operands(op, key, &work));
    const struct placement typed = key->scenario.data;
    struct placement *data = &key->scenario.data;
    *data = (struct placement){0};
    /* The overhead operations place their own operands. */
    if (op->has_no_verdict)
        return xo_ok();

    const xo_place first = place_of_operand(&typed, op->operands[0]);
    bool is_uniform = true;
    for (int i = 0; i < XO_MAX_OPERANDS && op->operands[i] != NULL; i++) {
        if (i > 0 && is_always_resident(&work.operand[i]))
            continue;
        const xo_place place = place_of_operand(&typed, op->operands[i]);
        is_uniform = is_uniform && place == first;
        if (place != XO_IN_HOST)
            placement_add(data, op->operands[i], place);
    }
    if (is_uniform)
        *data = (struct placement){.everywhere = first};
    return xo_ok();
}

bool key_uses(const struct race_key *key, char variable)
{
    return strchr(key->shape_pattern, variable) || strchr(key->batch_pattern, variable);
}

static xo_status evaluate(const struct race_key *key, struct term term, int64_t *value)
{
    const int64_t size = term.variable == 'N' ? key->size : term.variable == 'P' ? key->size2 : 1;
    if (size > MAX_SIZE / term.factor)
        return xo_fail(XO_BAD_INPUT, "a dimension is over the limit of 2^40");
    *value = term.factor * size;
    return xo_ok();
}

xo_status key_resize(struct race_key *key, int64_t size, int64_t size2)
{
    const xo_operation *op = operation_named(key->problem.op);
    struct pattern shape, batch;
    XO_TRY(parse_pattern(key->shape_pattern, &shape));
    XO_TRY(parse_pattern(key->batch_pattern, &batch));
    if (op == NULL || batch.rank != 1)
        return xo_fail(XO_BAD_INPUT, "the size of this %s cannot be changed", key->problem.op);
    key->size = size;
    key->size2 = size2;
    key->problem.rank = shape.rank;
    for (int i = 0; i < XO_MAX_RANK; i++)
        XO_TRY(evaluate(key, i < shape.rank ? shape.term[i] : (struct term){1, 0},
                        &key->problem.dim[i]));
    XO_TRY(evaluate(key, batch.term[0], &key->problem.batch));
    xo_work work;
    XO_TRY(describe_work(op, &key->problem, &work));
    TEXT_SET(key->size_class, op->size_class != NULL ? op->size_class(&key->problem) : "");
    return xo_ok();
}
