/* The INI reader. inih splits each line into its key and value; the line reader here does what inih
 * leaves undone: line numbers, long and indented lines, '#' comments and empty sections. */
#include "config/config.h"

#include "base/files.h"

#include <ini.h>
#include <stdlib.h>
#include <strings.h>

struct reader {
    struct config *config;
    const char *path;
    char *rest; /* NULL after the last line */
    char *line; /* whole, where inih may have got only its start */
    int line_number;
    struct section *section;
    xo_status status;
};

static struct phrase place_of(const struct reader *reader)
{
    return phrase_of("%.300s:%d", reader->path, reader->line_number);
}

static char *without_comment(char *line)
{
    line[strcspn(line, ";#")] = '\0';
    return text_trim(line);
}

static xo_status open_section(struct reader *reader, char *line)
{
    char *end = strchr(line, ']');
    if (end == NULL || *without_comment(end + 1) != '\0')
        return xo_fail(XO_BAD_INPUT, "%s: expected [name] alone on its line",
                       place_of(reader).text);
    *end = '\0';
    const char *name = text_trim(line + 1);
    struct config *config = reader->config;
    reader->section = &config->global;
    if (strcasecmp(name, "global") == 0)
        return xo_ok();
    XO_TRY(config_add_sweep(config, name, place_of(reader).text));
    reader->section = &config->sweeps[config->sweep_count - 1].typed;
    return xo_ok();
}

static char *next_line(char *buffer, int bytes, void *stream)
{
    struct reader *reader = stream;
    if (reader->rest == NULL || reader->status.code != XO_OK)
        return NULL;
    reader->line = text_trim(strsep(&reader->rest, "\n"));
    reader->line_number++;
    if (reader->line[0] == '[') {
        reader->status = open_section(reader, reader->line);
        reader->line[0] = '\0';
    }
    reader->line = without_comment(reader->line);
    /* Short of a full buffer, which inih would take for a line that goes on. */
    text_copy(buffer, (size_t)bytes - 2, reader->line);
    return buffer;
}

static char *without_quotes(char *value)
{
    const size_t length = strlen(value);
    if (length < 2 || (value[0] != '"' && value[0] != '\'') ||
        strchr(value + 1, value[0]) != &value[length - 1])
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

static int take_pair(void *user, const char *section, const char *key, const char *value_start)
{
    (void)section;
    (void)value_start;
    struct reader *reader = user;
    const char *value = without_quotes(text_trim(reader->line + strcspn(reader->line, "=:") + 1));
    if (reader->section == NULL)
        reader->status = xo_fail(XO_BAD_INPUT, "%s: '%s' needs a [section] above it",
                                 place_of(reader).text, key);
    else
        reader->status = section_set(reader->section, key, value, place_of(reader).text);
    return 1;
}

static xo_status parse_text(struct config *config, const char *path, char *text, size_t bytes)
{
    if (strlen(text) != bytes)
        return xo_fail(XO_BAD_INPUT, "%s is not UTF-8 text; save it as UTF-8", path);
    struct reader reader = {.config = config, .path = path, .rest = text};
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        reader.rest += 3;
    const int bad_line = ini_parse_stream(next_line, &reader, take_pair, &reader);
    if (bad_line != 0)
        return xo_fail(XO_BAD_INPUT, "%s:%d: expected 'key = value' or [name]", path, bad_line);
    if (reader.status.code == XO_OK && config->sweep_count == 0)
        return xo_fail(XO_BAD_INPUT, "%s has no sweep; start one with [name] and op = gemv", path);
    return reader.status;
}

xo_status config_read(struct config *config, const char *path)
{
    char *text = NULL;
    size_t bytes = 0;
    XO_TRY(read_file(path, MOST_CONFIG_BYTES, &text, &bytes));
    const xo_status status = parse_text(config, path, text, bytes);
    free(text);
    return status;
}
