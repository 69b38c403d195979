/* A stream for people: colours where they are wanted, wrapped paragraphs and aligned tables. */
#ifndef REPORT_TERMINAL_H
#define REPORT_TERMINAL_H

#include "base/text.h"

enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_FAINT, STYLE_CPU, STYLE_GPU };

struct terminal {
    FILE *out;
    bool is_interactive;
    bool has_colour;
    int width;   /* of a paragraph */
    int columns; /* of the screen */
};

/* Colour needs a terminal that is not dumb, and no NO_COLOR. */
struct terminal terminal_on(FILE *out);

void print_styled(const struct terminal *terminal, enum style style, const char *text);
/* Starts a part, after an empty line. */
void print_heading(const struct terminal *terminal, const char *text);
/* Whole lines, broken at spaces, each indented; none for an empty text. */
void print_paragraph(const struct terminal *terminal, enum style style, int indent,
                     const char *text);

struct cell {
    char *text;
    enum style style;
};

/* `alignments` has an 'l' or an 'r' per column, in capitals if a narrow screen can do without it.
 * The rest starts zeroed. */
struct table {
    const char *alignments;
    struct cell *cells;
    size_t count;
};

/* Cells are added row by row. */
void table_add(struct table *table, enum style style, const char *text);
void table_add_headings(struct table *table, const char *comma_separated);
/* Leaves out columns that have nothing under their heading, and empties the table. */
void table_print(struct table *table, const struct terminal *terminal, bool has_headings);

#endif
