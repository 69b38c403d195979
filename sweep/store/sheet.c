#include "store/sheet.h"

#include "config/grammar.h"

#include <csv.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A spreadsheet would run a text that starts with one of these, so it is stored behind a quote. */
#define FORMULA_STARTS "=+-@'"

struct phrase number_text(double value)
{
    return isnan(value) ? phrase_of("%s", "") : phrase_of("%.6g", value);
}

struct phrase field_text(const struct column *column, const void *line)
{
    const void *member = (const char *)line + column->offset;
    switch (column->kind) {
    case COLUMN_TEXT:
        return phrase_of("%s", (const char *)member);
    case COLUMN_COUNT: /* A precision of 0 prints nothing for 0. */
        return phrase_of("%.0" PRId64, *(const int64_t *)member);
    case COLUMN_NUMBER:
        return number_text(*(const double *)member);
    case COLUMN_WORD:
        return word_at(column->words, *(const int *)member);
    case COLUMN_SWITCH:
        return word_at(column->words, *(const bool *)member);
    case COLUMN_SHAPE:
        return shape_text(member);
    case COLUMN_CALLS:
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

xo_status field_parse(const struct column *column, const char *text, void *line)
{
    void *member = (char *)line + column->offset;
    int index = 0;
    switch (column->kind) {
    case COLUMN_TEXT:
        text_copy(member, column->bytes, text + (text[0] == '\''));
        return xo_ok();
    case COLUMN_COUNT:
        *(int64_t *)member = 0;
        return text[0] == '\0' ? xo_ok() : parse_count(text, (int64_t)1 << 53, member);
    case COLUMN_NUMBER:
        return parse_number(text, member);
    case COLUMN_WORD:
        return choose_word("value", text, column->words, member);
    case COLUMN_SWITCH:
        XO_TRY(choose_word("value", text, column->words, &index));
        *(bool *)member = index == 1;
        return xo_ok();
    case COLUMN_SHAPE:
        return parse_shape(text, member);
    case COLUMN_CALLS:
        return parse_calls(text, &((struct scenario *)member)->queue_depth);
    default:
        return parse_seconds(text, &((struct scenario *)member)->idle_s);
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

void write_sheet_header(FILE *out, const struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->column_count; i++)
        write_field(out, i == 0, sheet->columns[i].name);
    fputc('\n', out);
}

void write_sheet_line(FILE *out, const struct sheet *sheet, const void *line)
{
    for (size_t i = 0; i < sheet->column_count; i++)
        write_field(out, i == 0, field_text(&sheet->columns[i], line).text);
    fputc('\n', out);
}
