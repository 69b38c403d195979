#include "report/terminal.h"

#include "base/memory.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { WIDEST_TEXT = 100, NARROWEST_TEXT = 40, TABLE_INDENT = 2, COLUMN_GAP = 2 };

struct terminal terminal_on(FILE *out)
{
    const char *kind = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    struct terminal terminal = {.out = out};
    terminal.is_interactive = isatty(fileno(out)) && (kind == NULL || strcmp(kind, "dumb") != 0);
    terminal.has_colour = terminal.is_interactive && (no_colour == NULL || no_colour[0] == '\0');
    struct winsize size;
    terminal.columns = INT_MAX;
    if (terminal.is_interactive && ioctl(fileno(out), TIOCGWINSZ, &size) == 0 &&
        size.ws_col >= NARROWEST_TEXT)
        terminal.columns = size.ws_col;
    terminal.width = terminal.columns < WIDEST_TEXT ? terminal.columns : WIDEST_TEXT;
    return terminal;
}

void print_styled(const struct terminal *terminal, enum style style, const char *text)
{
    static const char *const CODES[] = {
        [STYLE_BOLD] = "1", [STYLE_FAINT] = "2", [STYLE_CPU] = "34", [STYLE_GPU] = "33"};
    if (terminal->has_colour && style != STYLE_PLAIN)
        fprintf(terminal->out, "\033[%sm%s\033[0m", CODES[style], text);
    else
        fputs(text, terminal->out);
}

void print_paragraph(const struct terminal *terminal, enum style style, int indent,
                     const char *text)
{
    struct phrase line = {""}, word;
    if (text[0] == '\0')
        return;
    for (bool is_first = true; text != NULL; is_first = false) {
        const int margin = indent + (is_first ? 0 : 2);
        const char *rest = text;
        line.text[0] = '\0';
        while (text_next_item(&rest, ' ', &word) &&
               (line.text[0] == '\0' ||
                margin + text_width(line.text) + 1 + text_width(word.text) < terminal->width)) {
            phrase_join(&line, " ", word.text);
            text = rest;
        }
        fprintf(terminal->out, "%*s", margin, "");
        print_styled(terminal, style, line.text);
        fputc('\n', terminal->out);
    }
}

void print_heading(const struct terminal *terminal, const char *text)
{
    fputc('\n', terminal->out);
    print_paragraph(terminal, STYLE_BOLD, 0, text);
}

void table_add(struct table *table, enum style style, const char *text)
{
    const struct cell cell = {duplicate_text(text), style};
    APPEND(table->cells, table->count, cell);
}

void table_add_headings(struct table *table, const char *comma_separated)
{
    struct phrase heading;
    while (text_next_item(&comma_separated, ',', &heading))
        table_add(table, STYLE_FAINT, heading.text);
}

/* 0 for a column that is left out. */
static int column_width(const struct table *table, size_t column, bool has_headings)
{
    const size_t columns = strlen(table->alignments);
    int width = 0;
    bool has_content = false;
    for (size_t i = column; i < table->count; i += columns) {
        const char *text = table->cells[i].text;
        width = text_width(text) > width ? text_width(text) : width;
        has_content |= (i >= columns || !has_headings) && text[0] != '\0' && strcmp(text, "-") != 0;
    }
    return has_content ? width : 0;
}

/* Columns that may go do so from the right, until the table fits. */
static void fit_columns(const struct table *table, int room, bool has_headings, int *widths)
{
    const size_t columns = strlen(table->alignments);
    int total = TABLE_INDENT - COLUMN_GAP;
    for (size_t column = 0; column < columns; column++) {
        widths[column] = column_width(table, column, has_headings);
        total += widths[column] > 0 ? widths[column] + COLUMN_GAP : 0;
    }
    for (size_t column = columns; column-- > 0 && total > room;) {
        if (isupper((unsigned char)table->alignments[column]) && widths[column] > 0) {
            total -= widths[column] + COLUMN_GAP;
            widths[column] = 0;
        }
    }
}

static void print_row(const struct table *table, const struct cell *cells, const int *widths,
                      const struct terminal *terminal)
{
    /* Spaces are owed until text follows, so that no line ends in any. */
    int owed = TABLE_INDENT;
    for (size_t column = 0; table->alignments[column] != '\0'; column++) {
        const struct cell *cell = &cells[column];
        const int width = widths[column], padding = width - text_width(cell->text);
        const bool is_right = tolower((unsigned char)table->alignments[column]) == 'r';
        if (width > 0 && cell->text[0] != '\0') {
            fprintf(terminal->out, "%*s", owed + (is_right ? padding : 0), "");
            print_styled(terminal, cell->style, cell->text);
            owed = (is_right ? 0 : padding) + COLUMN_GAP;
        } else if (width > 0) {
            owed += width + COLUMN_GAP;
        }
    }
    fputc('\n', terminal->out);
}

void table_print(struct table *table, const struct terminal *terminal, bool has_headings)
{
    const size_t columns = strlen(table->alignments);
    int *widths = allocate_zeroed(columns, sizeof *widths);
    fit_columns(table, terminal->columns, has_headings, widths);
    for (size_t first = 0; first < table->count; first += columns)
        print_row(table, &table->cells[first], widths, terminal);
    for (size_t i = 0; i < table->count; i++)
        free(table->cells[i].text);
    free(widths);
    free(table->cells);
    *table = (struct table){.alignments = table->alignments};
}
