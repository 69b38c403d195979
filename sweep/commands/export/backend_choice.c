#include "commands/export/export.h"

static struct phrase backends_on(const struct record *record, xo_side side, bool only_libraries)
{
    struct phrase names = {""};
    for (const struct race *race = record->races; race < record->races + record->race_count; race++)
        for (const struct measurement *row = race->rows; row < race->rows + race->row_count; row++)
            if (row->side == side && !measurement_is_placeholder(row) &&
                (!only_libraries ||
                 (side == XO_CPU ? !row->info.is_hand_tuned : row->info.kind == XO_LIBRARY)) &&
                word_index(names.text, row->backend) < 0)
                phrase_join(&names, ", ", row->backend);
    return names;
}

static struct phrase named_or(const char *backends, const char *names, const char *otherwise)
{
    struct phrase named = {""}, backend;
    for (const char *rest = backends; text_next_item(&rest, ',', &backend);)
        if (word_index(names, backend.text) >= 0)
            phrase_join(&named, ", ", backend.text);
    return named.text[0] != '\0' ? named : phrase_of("%s", otherwise);
}

static bool are_all_in(const char *names, const char *list)
{
    struct phrase name;
    while (text_next_item(&names, ',', &name))
        if (word_index(list, name.text) < 0)
            return false;
    return true;
}

/* A caveat on its time no longer matters. One that a library is absent still does. */
static void leave_out(struct measurement *row)
{
    if (row->status != XO_UNSUPPORTED)
        row->notes = (struct notes){0};
    row->status = XO_UNSUPPORTED;
}

xo_status keep_backends(struct record *record, const char *names, struct export_subject *subject)
{
    const bool is_plain = word_index(names, PLAIN_BACKEND) >= 0;
    const struct phrase cpu = backends_on(record, XO_CPU, false),
                        gpu = backends_on(record, XO_GPU, is_plain);
    struct phrase *kept = &subject->backends;
    subject->limit = is_plain ? LIMIT_PLAIN_CALLS : LIMIT_BACKENDS;
    if (is_plain && gpu.text[0] == '\0')
        return xo_fail(XO_BAD_INPUT, "this run has no GPU library, and so no plain calls");
    struct phrase all = cpu, name;
    phrase_join(&all, ", ", gpu.text);
    phrase_join(&all, ", ", PLAIN_BACKEND);
    for (const char *rest = names; text_next_item(&rest, ',', &name);)
        if (word_index(all.text, name.text) < 0)
            return xo_fail(XO_BAD_INPUT, "this run has no %s '%.60s'; choose from %.400s",
                           is_plain ? "library" : "backend", name.text, all.text);
    /* Like against like: GPU libraries alone do not meet hand-tuned CPU code, unless it is named.
     */
    const struct phrase kept_gpu = named_or(gpu.text, names, gpu.text),
                        cpu_libraries = backends_on(record, XO_CPU, true);
    const bool are_libraries = cpu_libraries.text[0] != '\0' &&
                               are_all_in(kept_gpu.text, backends_on(record, XO_GPU, true).text);
    *kept = named_or(cpu.text, names, are_libraries ? cpu_libraries.text : cpu.text);
    phrase_join(kept, ", ", kept_gpu.text);
    for (const struct race *race = record->races; race < record->races + record->race_count; race++)
        for (struct measurement *row = race->rows; row < race->rows + race->row_count; row++)
            if (word_index(kept->text, row->backend) < 0 ||
                (is_plain && row->side == XO_GPU && !is_plain_call(row)))
                leave_out(row);
    return xo_ok();
}

void drop_sizes_without_plain_call(struct curves *curves)
{
    for (struct curve *curve = curves->items; curve < curves->items + curves->count; curve++) {
        size_t kept = 0;
        for (size_t i = 0; i < curve->race_count; i++)
            if (has_plain_call(curve->races[i]))
                curve->races[kept++] = curve->races[i];
        curve->race_count = kept > 0 ? kept : curve->race_count;
    }
}
