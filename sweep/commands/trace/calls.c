#include "commands/trace/calls.h"

#include "base/files.h"
#include "base/json.h"
#include "base/memory.h"
#include "commands/trace/preload/tables.h"
#include "config/key_parser.h"
#include "config/options.h"
#include "config/spellings.h"
#include "ops/ops.h"
#include "store/csv_lines.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

static const double MAX_TIME_S = 1e12;

#define AT(member) MEMBER_OF(struct call_row, member)
#define OPTIONAL(member) MEMBER_WITH(struct call_row, member, TRAIT_OPTIONAL)

static const struct column COLUMNS[] = {
    {"op", COLUMN_TEXT, AT(op), NULL},
    {"type", COLUMN_TEXT, OPTIONAL(type), NULL},
    {"variant", COLUMN_TEXT, OPTIONAL(variant), NULL},
    {"shape", COLUMN_TEXT, MEMBER_WITH(struct call_row, shape, TRAIT_PATTERN), NULL},
    {"batch", COLUMN_COUNT, OPTIONAL(batch), NULL},
    {"count", COLUMN_COUNT, AT(count), NULL},
    {"time_s", COLUMN_NUMBER, OPTIONAL(time_s), NULL},
    {"symbol", COLUMN_TEXT, OPTIONAL(symbol), NULL},
    {"caller", COLUMN_TEXT, OPTIONAL(caller), NULL},
    {"library", COLUMN_TEXT, OPTIONAL(library), NULL},
    {"reused", COLUMN_TEXT, OPTIONAL(reused), NULL},
    {"reused_share", COLUMN_NUMBER, OPTIONAL(reused_share), NULL},
    {"backend", COLUMN_TEXT, OPTIONAL(backend), NULL},
    {"threads", COLUMN_COUNT, OPTIONAL(threads), NULL},
    {"approximated", COLUMN_TEXT, OPTIONAL(approximated), NULL},
};

static xo_status parse_bits(const char *what, const char *text, const char *words, unsigned *bits)
{
    struct phrase word;
    *bits = 0;
    for (const char *rest = text; text[0] != '\0' && text_next_item(&rest, '+', &word);) {
        int index = 0;
        XO_TRY(choose_word(what, word.text, words, &index));
        *bits |= 1U << index;
    }
    return xo_ok();
}

static xo_status apply_column(enum option_id id, struct draft *draft, const char *text)
{
    return status_at(option_at(id).name,
                     option_apply(id, draft, text[0] != '\0' ? text : "default"));
}

static xo_status apply_shape(struct draft *draft, const char *text)
{
    char *shape = NULL;
    xo_status status = status_at("shape", respell_shapes(text, &shape));
    if (status.code == XO_OK)
        status = apply_column(OPTION_SHAPE, draft, shape);
    free(shape);
    if (status.code == XO_OK && (key_uses(&draft->key, 'N') || key_uses(&draft->key, 'P')))
        return xo_fail(XO_BAD_INPUT, "shape: expected numbers, such as 100x100, not '%s'", text);
    return status;
}

static xo_status parse_reused(const struct draft *draft, const char *text, unsigned *reused)
{
    xo_work work;
    XO_TRY(describe_work(draft->op, &draft->key.problem, &work));
    XO_TRY(parse_bits("operand", text, operand_names(draft->op).text, reused));
    for (int i = 0; i < XO_MAX_OPERANDS; i++)
        if ((*reused & 1U << i) && (work.operand[i].use != XO_READ || work.operand[i].bytes == 0))
            return xo_fail(XO_BAD_INPUT, "%s is not an input that %s leaves unchanged",
                           draft->op->operands[i], draft->op->name);
    return xo_ok();
}

xo_status row_problem(const struct call_row *row, struct race_key *key, unsigned *reused)
{
    struct draft draft = {.implied_type = XO_UNTYPED,
                          .key.problem = {.dim = {1, 1, 1}, .batch = 1}};
    if (row->op[0] == '\0')
        return xo_fail(XO_BAD_INPUT, "a row needs an op, or else a symbol and a time_s");
    XO_TRY(apply_column(OPTION_OP, &draft, row->op));
    if (draft.op->has_no_verdict)
        return xo_fail(XO_BAD_INPUT, "op: %s has no CPU side", draft.op->name);
    XO_TRY(apply_column(OPTION_TYPE, &draft, row->type));
    XO_TRY(apply_column(OPTION_VARIANT, &draft, row->variant));
    XO_TRY(apply_shape(&draft, row->shape));
    XO_TRY(
        apply_column(OPTION_BATCH, &draft, phrase_of("%lld", (long long)MAX(row->batch, 1)).text));
    XO_TRY(key_resize(&draft.key, 0, 0));
    *key = draft.key;
    return status_at("reused", parse_reused(&draft, row->reused, reused));
}

unsigned row_approximations(const struct call_row *row)
{
    unsigned bits = 0;
    parse_bits("word", row->approximated, APPROXIMATION_WORDS, &bits);
    return bits;
}

/* A recorded row may come from a build with more operations, and is then timed by name. */
static xo_status check_row(const void *line)
{
    const struct call_row *row = line;
    if (row->count < 1)
        return xo_fail(XO_BAD_INPUT, "count: expected 1 or more calls");
    if (row->time_s > MAX_TIME_S)
        return xo_fail(XO_BAD_INPUT, "time_s: expected the seconds that all these calls took");
    if (row->time_s == 0 && row->symbol[0] == '\0')
        return xo_fail(XO_BAD_INPUT, "time_s: expected more than 0, or nothing; is a thousands "
                                     "separator taken for the next column?");
    if (row->reused_share > 1)
        return xo_fail(XO_BAD_INPUT, "reused_share: expected 0 to 1, or a percentage");
    XO_TRY(parse_bits("approximation", row->approximated, APPROXIMATION_WORDS, &(unsigned){0}));
    if (row->symbol[0] != '\0' && !isnan(row->time_s))
        return xo_ok();
    return row_problem(row, &(struct race_key){0}, &(unsigned){0});
}

static struct csv_schema calls_schema(void)
{
    struct csv_schema schema = {.file = CALLS_FILE,
                                .line_bytes = sizeof(struct call_row),
                                .is_typed_by_hand = true,
                                .check = check_row};
    schema_add(&schema, COLUMNS, COUNT_OF(COLUMNS));
    return schema;
}

void write_calls(FILE *out, const void *subject)
{
    const struct calls *calls = subject;
    const struct csv_schema schema = calls_schema();
    write_csv_line(out, &schema, NULL);
    for (size_t i = 0; i < calls->count; i++)
        write_csv_line(out, &schema, &calls->rows[i]);
}

json_t *program_json(const struct program_run *program)
{
    return json_pack("{s:o, s:o, s:s, s:i, s:o, s:f, s:f, s:i, s:i, s:b}", "name",
                     json_text(program->name), "cpu", json_text(program->cpu), "ended_by",
                     word_at(ENDING_WORDS, (int)program->ending).text, "exit_code",
                     program->exit_code, "run_s", json_number(program->run_s), "concurrency",
                     program->concurrency, "main_thread_s", program->main_thread_s,
                     "loaded_processes", program->loaded_processes, "calling_processes",
                     program->calling_processes, "left_processes", program->left_processes);
}

xo_status calls_save(const char *folder, const struct calls *calls)
{
    json_t *program = program_json(&calls->program);
    const xo_status status =
        replace_file(path_join(folder, PROGRAM_FILE).text, write_json, program);
    json_decref(program);
    XO_TRY(status);
    return replace_file(path_join(folder, CALLS_FILE).text, write_calls, calls);
}

static xo_status program_from_json(json_t *root, json_error_t *error, struct program_run *program)
{
    const char *name = NULL, *cpu = NULL, *ending_word = NULL;
    json_t *run_s = NULL;
    int ending = 0, left_processes = 0;
    if (root == NULL ||
        json_unpack_ex(root, error, 0, "{s:s, s:s, s:s, s:i, s:o, s:F, s:i, s:i, s?F, s?b}", "name",
                       &name, "cpu", &cpu, "ended_by", &ending_word, "exit_code",
                       &program->exit_code, "run_s", &run_s, "concurrency", &program->concurrency,
                       "loaded_processes", &program->loaded_processes, "calling_processes",
                       &program->calling_processes, "main_thread_s", &program->main_thread_s,
                       "left_processes", &left_processes) != 0)
        return xo_fail(XO_BAD_INPUT, "%s", error->text);
    XO_TRY(choose_word("ended_by", ending_word, ENDING_WORDS, &ending));
    program->ending = (enum ending)ending;
    program->left_processes = left_processes != 0;
    program->run_s = json_is_null(run_s) ? NAN : json_number_value(run_s);
    TEXT_SET(program->name, name);
    TEXT_SET(program->cpu, cpu);
    if (program->concurrency < 1 || program->run_s <= 0)
        return xo_fail(XO_BAD_INPUT, "run_s must be more than 0, and concurrency at least 1");
    return xo_ok();
}

static xo_status read_program(const char *path, struct program_run *program)
{
    char *text = NULL;
    json_error_t error;
    XO_TRY(read_file(path, 1 << 16, &text, NULL));
    json_t *root = json_loads(text, 0, &error);
    const xo_status status = status_at(path, program_from_json(root, &error, program));
    json_decref(root);
    free(text);
    return status;
}

static xo_status take_lines(xo_status status, const struct csv_lines *lines, struct calls *calls)
{
    *calls = (struct calls){lines->items, lines->count, {.run_s = NAN, .concurrency = 1}};
    return status;
}

xo_status calls_parse(const char *path, const char *text, size_t bytes, struct calls *calls)
{
    const struct csv_schema schema = calls_schema();
    struct csv_lines lines = {0};
    return take_lines(parse_lines(&schema, path, text, bytes, &lines), &lines, calls);
}

xo_status calls_read(const char *path, struct calls *calls)
{
    const struct csv_schema schema = calls_schema();
    struct csv_lines lines = {0};
    struct stat details;
    const bool is_folder = stat(path, &details) == 0 && S_ISDIR(details.st_mode);
    struct path file = is_folder ? path_join(path, CALLS_FILE) : path_join("", path);
    XO_TRY(take_lines(read_lines(&schema, file.text, &lines), &lines, calls));
    char *name = basename(file.text);
    if (strcmp(name, CALLS_FILE) != 0)
        return xo_ok();
    *name = '\0';
    const struct path program = path_join(file.text, PROGRAM_FILE);
    return path_exists(program.text) ? read_program(program.text, &calls->program) : xo_ok();
}
