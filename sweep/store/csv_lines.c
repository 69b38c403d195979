#include "store/csv_lines.h"

#include "base/memory.h"

#include <csv.h>
#include <limits.h>
#include <math.h>

enum { MOST_FIELDS = 256, UNKNOWN = -1 };

struct parser {
    struct lines *lines;
    int column_of[MOST_FIELDS];
    size_t header_fields; /* 0 until the header is read */
    size_t field;
    bool has_content;
    struct line line;
    xo_status status;
};

static void take_name(struct parser *parser, const char *name)
{
    parser->column_of[parser->field] = UNKNOWN;
    for (size_t column = 0; column < column_count(); column++)
        if (strcmp(column_name(column), name) == 0)
            parser->column_of[parser->field] = (int)column;
}

static void take_field(void *data, size_t bytes, void *context)
{
    struct parser *parser = context;
    const char *text = bytes > 0 ? data : "";
    parser->has_content = parser->has_content || bytes > 0;
    if (parser->header_fields == 0 && parser->field < MOST_FIELDS) {
        take_name(parser, text);
    } else if (parser->field < parser->header_fields && parser->status.code == XO_OK &&
               parser->column_of[parser->field] != UNKNOWN) {
        const size_t column = (size_t)parser->column_of[parser->field];
        parser->status = status_at(column_name(column), column_parse(column, text, &parser->line));
    }
    parser->field++;
}

static xo_status check_header(struct parser *parser)
{
    if (parser->field > MOST_FIELDS)
        return xo_fail(XO_BAD_INPUT, "more than the limit of %d columns", MOST_FIELDS);
    parser->header_fields = parser->field;
    parser->lines->is_as_written = parser->field == column_count();
    for (int column = 0; column < (int)column_count(); column++) {
        int times = 0;
        for (size_t field = 0; field < parser->header_fields; field++)
            times += parser->column_of[field] == column;
        if (times != 1)
            return xo_fail(XO_BAD_INPUT, "the header has %s column '%s'",
                           times == 0 ? "no" : "more than one", column_name((size_t)column));
        parser->lines->is_as_written &= parser->column_of[column] == column;
    }
    return xo_ok();
}

static xo_status check_line(const struct parser *parser)
{
    const struct line *line = &parser->line;
    const struct estimate time_s = line->row.time_s;
    if (parser->field != parser->header_fields)
        return xo_fail(XO_BAD_INPUT, "%zu fields, where the header has %zu", parser->field,
                       parser->header_fields);
    XO_TRY(parser->status);
    if (line->attempt < 1 || line->attempt > INT_MAX || line->candidates < 1 || !(line->tie < 1))
        return xo_fail(XO_BAD_INPUT, "attempt, candidates or tie is missing or out of range");
    if (line->row.status == XO_OK && !(time_s.low > 0 && time_s.low <= time_s.value &&
                                       time_s.value <= time_s.high && isfinite(time_s.high)))
        return xo_fail(XO_BAD_INPUT,
                       "a row that is ok needs 0 < time_low_s <= time_s <= time_high_s");
    return xo_ok();
}

static void take_line(int terminator, void *context)
{
    struct parser *parser = context;
    const bool is_header = parser->header_fields == 0;
    const bool is_torn = terminator == -1 && parser->field < parser->header_fields;
    if (!parser->has_content || is_torn)
        parser->status = xo_ok();
    else
        parser->status = is_header ? check_header(parser) : check_line(parser);
    if (parser->has_content && !is_torn && !is_header && parser->status.code == XO_OK)
        APPEND(parser->lines->items, parser->lines->count, parser->line);
    parser->field = 0;
    parser->has_content = false;
}

xo_status parse_lines(const char *path, const char *text, size_t bytes, struct lines *lines)
{
    struct parser parser = {.lines = lines};
    struct csv_parser csv;
    csv_init(&csv, CSV_APPEND_NULL);
    const char *const end = text + bytes;
    const char *at = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
    size_t line_number = 0;
    /* A line at a time, since libcsv does not count them. */
    for (const char *next = NULL; at < end && parser.status.code == XO_OK; at = next) {
        next = memchr(at, '\n', (size_t)(end - at));
        next = next != NULL ? next + 1 : end;
        line_number++;
        const size_t length = (size_t)(next - at);
        if (csv_parse(&csv, at, length, take_field, take_line, &parser) != length)
            parser.status = xo_fail(XO_BAD_INPUT, "%s", csv_strerror(csv_error(&csv)));
    }
    const bool ends_whole = bytes > 0 && end[-1] == '\n';
    if (parser.status.code == XO_OK || (at == end && !ends_whole))
        csv_fini(&csv, take_field, take_line, &parser);
    csv_free(&csv);
    lines->is_as_written &= ends_whole;
    if (parser.status.code == XO_OK && parser.header_fields == 0)
        return xo_fail(XO_BAD_INPUT, "%s is empty", path);
    return status_at(phrase_of("%.300s:%zu", path, line_number).text, parser.status);
}
