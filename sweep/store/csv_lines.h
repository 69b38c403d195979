/* The text of a sheet, to its lines. Columns are found by name, so their order is free and
 * unknown ones are passed over. A last line that was cut short is dropped. */
#ifndef STORE_CSV_LINES_H
#define STORE_CSV_LINES_H

#include "store/sheet.h"

enum { MOST_SHEET_BYTES = 1 << 30 };

/* Starts zeroed. The caller frees `items`, also after a failure. */
struct lines {
    void *items;
    size_t count;
    bool is_as_written; /* this program's own header, and a line end at the end */
};

/* `path` is for the messages. Failures are XO_BAD_INPUT. */
xo_status parse_lines(const struct sheet *sheet, const char *path, const char *text, size_t bytes,
                      struct lines *lines);
xo_status read_lines(const struct sheet *sheet, const char *path, struct lines *lines);

#endif
