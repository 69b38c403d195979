#include "store/columns.h"

#include "base/memory.h"
#include "config/grammar.h"

#include <csv.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A spreadsheet would run a text that starts with one of these, so it is stored behind a quote. */
#define FORMULA_STARTS "=+-@'"

enum kind { TEXT, COUNT, NUMBER, WORD, SWITCH, SHAPE, CALLS, IDLE };

struct column {
    const char *name;
    enum kind kind;
    size_t offset, bytes;
    const char *words;
};

#define AT(member) offsetof(struct line, member), sizeof(((struct line *)NULL)->member)

static const struct column COLUMNS[] = {
    {"sweep", TEXT, AT(key.sweep), NULL},
    {"op", TEXT, AT(key.problem.op), NULL},
    {"type", WORD, AT(key.problem.type), TYPE_WORDS},
    {"variant", TEXT, AT(key.problem.variant), NULL},
    {"shape", SHAPE, AT(key.problem), NULL},
    {"size", COUNT, AT(key.size), NULL},
    {"size2", COUNT, AT(key.size2), NULL},
    {"batch", COUNT, AT(key.problem.batch), NULL},
    {"data", TEXT, AT(key.scenario.data), NULL},
    {"calls", CALLS, AT(key.scenario), NULL},
    {"memory", SWITCH, AT(key.scenario.is_pinned), MEMORY_WORDS},
    {"cache", SWITCH, AT(key.scenario.is_cold), CACHE_WORDS},
    {"idle", IDLE, AT(key.scenario), NULL},
    {"shape_pattern", TEXT, AT(key.shape_pattern), NULL},
    {"batch_pattern", TEXT, AT(key.batch_pattern), NULL},
    {"size_class", TEXT, AT(key.size_class), NULL},
    {"backend", TEXT, AT(row.backend), NULL},
    {"device", WORD, AT(row.side), SIDE_WORDS},
    {"setting", TEXT, AT(row.setting), NULL},
    {"origin", TEXT, AT(row.origin), NULL},
    {"attempt", COUNT, AT(attempt), NULL},
    {"candidates", COUNT, AT(candidates), NULL},
    {"chosen", SWITCH, AT(row.is_chosen), "no, yes"},
    {"tie", NUMBER, AT(tie), NULL},
    {"status", WORD, AT(row.status), STATUS_WORDS},
    {"iterations", COUNT, AT(row.iterations), NULL},
    {"time_s", NUMBER, AT(row.time_s.value), NULL},
    {"time_low_s", NUMBER, AT(row.time_s.low), NULL},
    {"time_high_s", NUMBER, AT(row.time_s.high), NULL},
    {"time_p99_s", NUMBER, AT(row.time_p99_s), NULL},
    {"setup_s", NUMBER, AT(row.setup_s), NULL},
    {"startup_s", NUMBER, AT(row.startup_s), NULL},
    {"gflops", NUMBER, AT(row.gflops), NULL},
    {"gb_per_s", NUMBER, AT(row.gb_per_s), NULL},
    {"elements_per_s", NUMBER, AT(row.elements_per_s), NULL},
    {"upload_s", NUMBER, AT(row.phase_s[PHASE_UPLOAD]), NULL},
    {"launch_s", NUMBER, AT(row.phase_s[PHASE_LAUNCH]), NULL},
    {"compute_s", NUMBER, AT(row.phase_s[PHASE_COMPUTE]), NULL},
    {"download_s", NUMBER, AT(row.phase_s[PHASE_DOWNLOAD]), NULL},
    {"residual", NUMBER, AT(row.residual), NULL},
    {"note", TEXT, AT(row.note), NULL},
};

_Static_assert(COUNT_OF(COLUMNS) <= MOST_COLUMNS, "MOST_COLUMNS is too small");
_Static_assert(sizeof(xo_type) == sizeof(int) && sizeof(xo_side) == sizeof(int) &&
                   sizeof(xo_code) == sizeof(int),
               "WORD columns are handled as int");

size_t column_count(void)
{
    return COUNT_OF(COLUMNS);
}

const char *column_name(size_t column)
{
    return COLUMNS[column].name;
}

bool column_is_numeric(size_t column)
{
    return COLUMNS[column].kind == COUNT || COLUMNS[column].kind == NUMBER;
}

struct phrase number_text(double value)
{
    return isnan(value) ? phrase_of("%s", "") : phrase_of("%.6g", value);
}

struct phrase column_text(size_t column, const struct line *line)
{
    const void *member = (const char *)line + COLUMNS[column].offset;
    switch (COLUMNS[column].kind) {
    case TEXT:
        return phrase_of("%s", (const char *)member);
    case COUNT: /* A precision of 0 prints nothing for 0. */
        return phrase_of("%.0" PRId64, *(const int64_t *)member);
    case NUMBER:
        return number_text(*(const double *)member);
    case WORD:
        return word_at(COLUMNS[column].words, *(const int *)member);
    case SWITCH:
        return word_at(COLUMNS[column].words, *(const bool *)member);
    case SHAPE:
        return shape_text(member);
    case CALLS:
        return calls_text(member);
    default:
        return idle_text(member);
    }
}

static xo_status parse_number(const char *text, double *value)
{
    char *end = NULL;
    *value = text[0] == '\0' ? NAN : strtod(text, &end);
    if (end != NULL && (*end != '\0' || !(*value >= 0)))
        return xo_fail(XO_BAD_INPUT, "expected a number that is not negative, not '%.60s'", text);
    return xo_ok();
}

static xo_status parse_shape(const char *text, xo_problem *problem)
{
    struct pattern pattern;
    XO_TRY(parse_pattern(text, &pattern));
    problem->rank = pattern.rank;
    for (int i = 0; i < XO_MAX_RANK; i++)
        problem->dim[i] = i < pattern.rank ? pattern.term[i].factor : 1;
    return xo_ok();
}

xo_status column_parse(size_t column, const char *text, struct line *line)
{
    const struct column *spec = &COLUMNS[column];
    void *member = (char *)line + spec->offset;
    int index = 0;
    switch (spec->kind) {
    case TEXT:
        text_copy(member, spec->bytes, text + (text[0] == '\''));
        return xo_ok();
    case COUNT:
        *(int64_t *)member = 0;
        return text[0] == '\0' ? xo_ok() : parse_count(text, (int64_t)1 << 53, member);
    case NUMBER:
        return parse_number(text, member);
    case WORD:
        return choose_word("value", text, spec->words, member);
    case SWITCH:
        XO_TRY(choose_word("value", text, spec->words, &index));
        *(bool *)member = index == 1;
        return xo_ok();
    case SHAPE:
        return parse_shape(text, member);
    case CALLS:
        return parse_calls(text, &line->key.scenario.queue_depth);
    default:
        return parse_seconds(text, &line->key.scenario.idle_s);
    }
}

void write_field(FILE *out, bool is_first, const char *text)
{
    const bool needs_guard = text[0] != '\0' && strchr(FORMULA_STARTS, text[0]) != NULL;
    const struct phrase field = phrase_of("%s%s", needs_guard ? "'" : "", text);
    fputs(is_first ? "" : ",", out);
    if (strpbrk(field.text, ",;\"\r\n") != NULL)
        csv_fwrite(out, field.text, strlen(field.text));
    else
        fputs(field.text, out);
}

void write_column_names(FILE *out, size_t count)
{
    for (size_t i = 0; i < count; i++)
        write_field(out, i == 0, COLUMNS[i].name);
}

void write_columns(FILE *out, const struct line *line, size_t count)
{
    for (size_t i = 0; i < count; i++)
        write_field(out, i == 0, column_text(i, line).text);
}
