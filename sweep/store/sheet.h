/* A CSV file whose lines are structures: one table of columns both writes and reads it. */
#ifndef STORE_SHEET_H
#define STORE_SHEET_H

#include "base/text.h"

/* The member's type, in this order: char[], int64_t, double, an enumeration, bool, xo_problem, and
 * twice struct scenario. A count of 0 and a number that is NaN are empty fields. */
enum column_kind {
    COLUMN_TEXT,
    COLUMN_COUNT,
    COLUMN_NUMBER,
    COLUMN_WORD,
    COLUMN_SWITCH,
    COLUMN_SHAPE,
    COLUMN_CALLS,
    COLUMN_IDLE
};

struct column {
    const char *name;
    enum column_kind kind;
    size_t offset, bytes;
    const char *words; /* of a word or a switch, in the order of their values */
};

#define MEMBER_OF(type, member) offsetof(type, member), sizeof(((type *)NULL)->member)

struct sheet {
    const char *file;
    const struct column *columns;
    size_t column_count, line_bytes;
    xo_status (*check)(const void *line); /* optional: what no single field shows */
};

struct phrase field_text(const struct column *column, const void *line);
xo_status field_parse(const struct column *column, const char *text, void *line);

/* Six significant digits; nothing for NaN. */
struct phrase number_text(double value);
/* Puts out one field, after a comma unless it is the first of its line. */
void write_field(FILE *out, bool is_first, const char *text);
void write_sheet_header(FILE *out, const struct sheet *sheet);
void write_sheet_line(FILE *out, const struct sheet *sheet, const void *line);

#endif
