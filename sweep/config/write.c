/* A config as it was run: every sweep whole, so that it reads back as the same races. */
#include "config/config.h"

#include "base/memory.h"
#include "config/spelling.h"

#include <stdlib.h>
#include <strings.h>

static bool sweep_uses(const struct sweep *sweep, char variable)
{
    for (size_t i = 0; i < sweep->race_count; i++)
        if (key_uses(&sweep->races[i], variable))
            return true;
    return false;
}

/* What "default" came to, where the sweep has one operation and that has such a thing. */
static struct phrase resolved_default(const struct sweep *sweep, int id)
{
    const struct race_key *first = &sweep->races[0], *last = &sweep->races[sweep->race_count - 1];
    const struct phrase text = id == OPTION_TYPE ? word_at(TYPE_WORDS, (int)first->problem.type)
                               : id == OPTION_VARIANT ? phrase_of("%s", first->problem.variant)
                                                      : phrase_of("%s", first->shape_pattern);
    const bool is_one = strcmp(first->problem.op, last->problem.op) == 0;
    return is_one && text.text[0] != '\0' ? text : phrase_of("default");
}

static void write_sweep(FILE *out, const struct config *config, const struct sweep *sweep)
{
    fprintf(out, "[%s]\n", sweep->name);
    for (int id = 0; id < OPTION_COUNT; id++) {
        if ((id == OPTION_SIZES && !sweep_uses(sweep, 'N')) ||
            (id == OPTION_SIZES2 && !sweep_uses(sweep, 'P')))
            continue;
        const char *rest = config_value(config, sweep, (enum option_id)id).text;
        struct phrase item;
        fprintf(out, "%-10s = ", OPTIONS[id].name);
        if (id <= OPTION_SHAPE && strcasecmp(rest, "default") == 0) {
            fprintf(out, "%s\n", resolved_default(sweep, id).text);
            continue;
        }
        while (text_next_item(&rest, ',', &item))
            fprintf(out, "%s%s", item.text, rest != NULL ? ", " : "\n");
    }
}

char *config_text(const struct config *config)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = required(open_memstream(&text, &bytes));
    for (size_t i = 0; i < config->sweep_count; i++) {
        fputs(i > 0 ? "\n" : "", out);
        write_sweep(out, config, &config->sweeps[i]);
    }
    fclose(out);
    return required(text);
}
