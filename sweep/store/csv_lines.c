#include "store/csv_lines.h"

#include "base/files.h"
#include "base/memory.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FIELDS = 256, UNKNOWN = -1 };

struct parser {
    const struct sheet *sheet;
    struct lines *lines;
    int column_of[MOST_FIELDS];
    size_t header_fields; /* 0 until the header is read */
    size_t field;
    bool has_content;
    void *line;
    xo_status status;
};

static void take_name(struct parser *parser, const char *name)
{
    parser->column_of[parser->field] = UNKNOWN;
    for (size_t column = 0; column < parser->sheet->column_count; column++)
        if (strcmp(parser->sheet->columns[column].name, name) == 0)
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
        const struct column *column = &parser->sheet->columns[parser->column_of[parser->field]];
        parser->status = status_at(column->name, field_parse(column, text, parser->line));
    }
    parser->field++;
}

static xo_status check_header(struct parser *parser)
{
    if (parser->field > MOST_FIELDS)
        return xo_fail(XO_BAD_INPUT, "more than the limit of %d columns", MOST_FIELDS);
    parser->header_fields = parser->field;
    parser->lines->is_as_written = parser->field == parser->sheet->column_count;
    for (int column = 0; column < (int)parser->sheet->column_count; column++) {
        int times = 0;
        for (size_t field = 0; field < parser->header_fields; field++)
            times += parser->column_of[field] == column;
        if (times != 1)
            return xo_fail(XO_BAD_INPUT, "the header has %s column '%s'",
                           times == 0 ? "no" : "more than one",
                           parser->sheet->columns[column].name);
        parser->lines->is_as_written &= parser->column_of[column] == column;
    }
    return xo_ok();
}

static xo_status check_line(const struct parser *parser)
{
    if (parser->field != parser->header_fields)
        return xo_fail(XO_BAD_INPUT, "%zu fields, where the header has %zu", parser->field,
                       parser->header_fields);
    XO_TRY(parser->status);
    return parser->sheet->check != NULL ? parser->sheet->check(parser->line) : xo_ok();
}

static void keep_line(const struct parser *parser)
{
    struct lines *lines = parser->lines;
    const size_t bytes = parser->sheet->line_bytes;
    lines->items = make_room(lines->items, lines->count, bytes);
    memcpy((char *)lines->items + lines->count++ * bytes, parser->line, bytes);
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
        keep_line(parser);
    parser->field = 0;
    parser->has_content = false;
}

xo_status parse_lines(const struct sheet *sheet, const char *path, const char *text, size_t bytes,
                      struct lines *lines)
{
    struct parser parser = {
        .sheet = sheet, .lines = lines, .line = allocate_zeroed(1, sheet->line_bytes)};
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
    free(parser.line);
    lines->is_as_written &= ends_whole;
    if (parser.status.code == XO_OK && parser.header_fields == 0)
        return xo_fail(XO_BAD_INPUT, "%s is empty", path);
    return status_at(phrase_of("%.300s:%zu", path, line_number).text, parser.status);
}

xo_status read_lines(const struct sheet *sheet, const char *path, struct lines *lines)
{
    char *text = NULL;
    size_t bytes = 0;
    XO_TRY(read_file(path, MOST_SHEET_BYTES, &text, &bytes));
    const xo_status status = parse_lines(sheet, path, text, bytes, lines);
    free(text);
    return status;
}
