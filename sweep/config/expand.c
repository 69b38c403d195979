/* Multiplies each sweep's lists out into its races. */
#include "config/config.h"

#include "base/memory.h"
#include "config/spelling.h"

#include <stdlib.h>

enum { LONGEST_LIST = 1000 };

struct expansion {
    const struct config *config;
    struct sweep *sweep;
    size_t *races_so_far; /* in the whole config */
};

static xo_status expand_from(const struct expansion *expansion, struct draft draft, int id);

static xo_status blame(const struct expansion *expansion, int id, xo_status status)
{
    const char *place = config_value(expansion->config, expansion->sweep, (enum option_id)id).place;
    return status_at(place, status_at(OPTIONS[id].name, status));
}

static xo_status apply_item(const struct expansion *expansion, struct draft *draft, int id,
                            const char *item)
{
    if (item[0] == '\0')
        return blame(expansion, id, xo_fail(XO_BAD_INPUT, "a value is missing"));
    return blame(expansion, id, OPTIONS[id].apply(draft, item));
}

static const char *text_of(const struct expansion *expansion, int id)
{
    return config_value(expansion->config, expansion->sweep, (enum option_id)id).text;
}

static xo_status apply_shared_options(const struct expansion *expansion, struct draft *draft)
{
    struct phrase item;
    for (int id = 0; id < OPTION_COUNT; id++) {
        const char *rest = text_of(expansion, id);
        if (rest == NULL)
            return xo_fail(XO_BAD_INPUT, "%s: [%s] needs '%s'", expansion->sweep->place,
                           expansion->sweep->name, OPTIONS[id].name);
        if (OPTIONS[id].kind == SINGLE && strchr(rest, ',') != NULL)
            return blame(expansion, id, xo_fail(XO_BAD_INPUT, "takes one value, not a list"));
        while (OPTIONS[id].kind != MULTIPLIES && text_next_item(&rest, ',', &item))
            XO_TRY(apply_item(expansion, draft, id, item.text));
    }
    return xo_ok();
}

static xo_status add_race(const struct expansion *expansion, const struct race_key *key)
{
    struct sweep *sweep = expansion->sweep;
    if (++*expansion->races_so_far > MOST_RACES)
        return xo_fail(XO_BAD_INPUT, "%s: [%s] takes the run past the limit of %d races",
                       sweep->place, sweep->name, MOST_RACES);
    APPEND(sweep->races, sweep->race_count, *key);
    return xo_ok();
}

/* Between the problem's options and the scenario's. */
static xo_status expand_sizes(const struct expansion *expansion, struct draft draft)
{
    const bool has_n = key_uses(&draft.key, 'N'), has_p = key_uses(&draft.key, 'P');
    for (size_t p = 0; p < (has_p ? draft.sizes2.count : 1); p++) {
        for (size_t n = 0; n < (has_n ? draft.sizes.count : 1); n++) {
            const xo_status status = key_resize(&draft.key, has_n ? draft.sizes.values[n] : 0,
                                                has_p ? draft.sizes2.values[p] : 0);
            XO_TRY(blame(expansion, has_n ? OPTION_SIZES : OPTION_SHAPE, status));
            XO_TRY(expand_from(expansion, draft, OPTION_DATA));
        }
    }
    return xo_ok();
}

/* Items that spell the same thing, as c32 and f32 do for an FFT, count once. */
static xo_status expand_items(const struct expansion *expansion, struct draft draft, int id,
                              struct race_key **seen)
{
    size_t seen_count = 0, item_count = 0;
    struct phrase item;
    for (const char *rest = text_of(expansion, id); text_next_item(&rest, ',', &item);) {
        if (++item_count > LONGEST_LIST)
            return blame(expansion, id,
                         xo_fail(XO_BAD_INPUT, "more than the limit of %d items", LONGEST_LIST));
        XO_TRY(apply_item(expansion, &draft, id, item.text));
        size_t twin = 0;
        while (twin < seen_count && compare_races(&(*seen)[twin], &draft.key) != 0)
            twin++;
        if (twin < seen_count)
            continue;
        APPEND(*seen, seen_count, draft.key);
        XO_TRY(id == OPTION_BATCH ? expand_sizes(expansion, draft)
                                  : expand_from(expansion, draft, id + 1));
    }
    return xo_ok();
}

static xo_status expand_from(const struct expansion *expansion, struct draft draft, int id)
{
    if (OPTIONS[id].kind != MULTIPLIES)
        return add_race(expansion, &draft.key);
    struct race_key *seen = NULL;
    const xo_status status = expand_items(expansion, draft, id, &seen);
    free(seen);
    return status;
}

/* Sizes that a sweep gives itself and never uses are a mistake. Inherited ones are not. */
static xo_status check_used(const struct expansion *expansion, int id, char variable)
{
    const struct sweep *sweep = expansion->sweep;
    const struct section *overrides = &expansion->config->overrides;
    bool is_fine = sweep->typed.value[id].text == NULL || overrides->value[OPTION_SHAPE].text ||
                   overrides->value[OPTION_BATCH].text;
    for (size_t i = 0; i < sweep->race_count && !is_fine; i++)
        is_fine = key_uses(&sweep->races[i], variable);
    if (is_fine)
        return xo_ok();
    return xo_fail(XO_BAD_INPUT, "%s: %s: neither the shape nor the batch has %c",
                   sweep->typed.value[id].place, OPTIONS[id].name, variable);
}

static xo_status expand_sweep(const struct expansion *expansion, struct draft *draft)
{
    TEXT_SET(draft->key.sweep, expansion->sweep->name);
    XO_TRY(apply_shared_options(expansion, draft));
    expansion->sweep->policy = draft->policy;
    XO_TRY(expand_from(expansion, *draft, OPTION_OP));
    XO_TRY(check_used(expansion, OPTION_SIZES, 'N'));
    return check_used(expansion, OPTION_SIZES2, 'P');
}

xo_status config_expand(struct config *config)
{
    size_t races_so_far = 0;
    xo_status status = xo_ok();
    for (size_t i = 0; i < config->sweep_count && status.code == XO_OK; i++) {
        struct draft draft = {0};
        status =
            expand_sweep(&(struct expansion){config, &config->sweeps[i], &races_so_far}, &draft);
        free(draft.sizes.values);
        free(draft.sizes2.values);
    }
    return status;
}
