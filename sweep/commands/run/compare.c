#include "commands/run/compare.h"

#include "base/memory.h"
#include "output/wording.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static uint64_t curve_hash(const struct race_key *key)
{
    struct race_key sizeless = *key;
    sizeless.problem.rank = 0;
    sizeless.problem.batch = 0;
    return text_hash(race_hash(&sizeless),
                     phrase_of("%s %s %" PRId64 " %s", key->shape_pattern, key->batch_pattern,
                               key->size2, key->size_class)
                         .text);
}

static void add_race(struct timings *races, struct timings *timings, const struct race *race)
{
    const uint64_t hash = race_hash(&race->key);
    APPEND(races->items, races->count, ((struct timing){.id = hash, .whole = race}));
    const uint64_t group = text_hash(text_hash(0, race->key.problem.op),
                                     placement_text(&race->key.scenario.data).text);
    for (const struct measurement *row = race->rows; row < race->rows + race->row_count; row++) {
        const struct timing timing = {
            .id = text_hash(
                hash, phrase_of("%s %s", row->backend, setting_text(&row->setting).text).text),
            .group = text_hash(group, row->backend),
            .time_s = row->status == XO_OK ? row->time_s : (struct estimate){NAN, NAN, NAN},
            .is_recorded = measurement_is_recorded(row),
            .whole = race,
            .part = row,
        };
        if (!measurement_is_placeholder(row))
            APPEND(timings->items, timings->count, timing);
    }
}

static xo_status read_sweep(const struct compared_run *run, void **content, struct timings *timings)
{
    struct compared_sweep *sweep = *content = allocate_zeroed(1, sizeof *sweep);
    sweep->folders = allocate_zeroed(run->folder_count, sizeof *sweep->folders);
    sweep->folder_count = run->folder_count;
    for (size_t i = 0; i < run->folder_count; i++) {
        struct sweep_folder *folder = &sweep->folders[i];
        XO_TRY(run_folder_read_rows(run->folders[i].path, &folder->record));
        folder->curves = curves_of(&folder->record);
        folder->config = run_folder_config(run->folders[i].path);
        const struct curves *curves = &folder->curves;
        for (const struct curve *curve = curves->items; curve < curves->items + curves->count;
             curve++) {
            const struct timing entry = {.id = curve_hash(curve_key(curve)), .whole = curve};
            if (curve->race_count > 1)
                APPEND(sweep->curves.items, sweep->curves.count, entry);
            for (size_t j = 0; j < curve->race_count; j++)
                add_race(&sweep->races, timings, curve->races[j]);
        }
    }
    timings_index(&sweep->curves);
    timings_index(&sweep->races);
    return xo_ok();
}

static void release_sweep(void *content)
{
    struct compared_sweep *sweep = content;
    for (size_t i = 0; i < sweep->folder_count; i++) {
        config_release(&sweep->folders[i].config);
        curves_release(&sweep->folders[i].curves);
        record_release(&sweep->folders[i].record);
    }
    timings_release(&sweep->curves);
    timings_release(&sweep->races);
    free(sweep->folders);
    free(sweep);
}

struct phrase curve_title(const struct curve *curve)
{
    return with_scenario(curve_words(curve_key(curve)), curve_key(curve));
}

static struct phrase row_words(const struct timing *timing)
{
    const struct race *race = timing->whole;
    struct phrase words = with_scenario(problem_words(&race->key), &race->key);
    phrase_join(&words, ": ", candidate_words(timing->part).text);
    return words;
}

static struct phrase group_words(const struct timing *timing)
{
    const struct race *race = timing->whole;
    const struct measurement *row = timing->part;
    struct race_key placement = {.problem = race->key.problem};
    placement.scenario.data = race->key.scenario.data;
    struct phrase words = with_scenario(phrase_of("%s", race->key.problem.op), &placement);
    phrase_join(&words, ": ", row->info.title);
    return words;
}

static struct phrase why_untimed(const struct timing *timing)
{
    return word_at(STATUS_WORDS, (int)((const struct measurement *)timing->part)->status);
}

static void write_key(FILE *out, const struct timing *timing)
{
    if (timing == NULL) {
        write_race_key(out, NULL);
        fputs(",backend,device,setting", out);
        return;
    }
    const struct measurement *row = timing->part;
    write_race_key(out, &((const struct race *)timing->whole)->key);
    write_field(out, false, row->backend);
    write_field(out, false, word_at(SIDE_WORDS, (int)row->side).text);
    write_field(out, false, setting_text(&row->setting).text);
}

/* What a run's config asked for and its rows lack. Sizes added by refining do not count. */
struct missing_work {
    const struct timings *baseline; /* its races */
    size_t races;
    struct phrase backends; /* that the baseline timed in the same races */
};

static bool has_backend(const struct race *race, const char *backend)
{
    for (size_t i = 0; i < race->row_count; i++)
        if (strcmp(race->rows[i].backend, backend) == 0)
            return true;
    return false;
}

static void count_missing(struct missing_work *missing, const struct curves *curves,
                          const struct race_key *key, const struct policy *policy)
{
    const struct race *own = curves_find(curves, key);
    const struct timing *partner =
        partner_in(missing->baseline, &(struct timing){.id = race_hash(key)});
    missing->races += own == NULL;
    if (own == NULL || partner == NULL)
        return;
    const struct race *before = partner->whole;
    for (const struct measurement *row = before->rows; row < before->rows + before->row_count;
         row++)
        if (row->status == XO_OK && !has_backend(own, row->backend) &&
            policy_allows(policy, row->backend, &row->setting) &&
            word_index(missing->backends.text, row->info.title) < 0)
            phrase_join(&missing->backends, ", ", row->info.title);
}

static struct phrase shortfall(const struct comparison *comparison, size_t run)
{
    const struct compared_sweep *own = comparison->contents[run];
    struct missing_work missing = {
        &((const struct compared_sweep *)comparison->contents[0])->races, 0, {""}};
    bool lacks_config = false;
    for (size_t i = 0; i < own->folder_count; i++) {
        const struct config *config = &own->folders[i].config;
        lacks_config |= config->sweep_count == 0;
        for (size_t j = 0; j < config->sweep_count; j++)
            for (size_t k = 0; k < config->sweeps[j].race_count; k++)
                count_missing(&missing, &own->folders[i].curves, &config->sweeps[j].races[k],
                              &config->sweeps[j].policy);
    }
    struct phrase words = {""};
    if (missing.races > 0)
        words = phrase_of("%s still to run", counted(missing.races, "race").text);
    if (missing.backends.text[0] != '\0' && run > 0)
        phrase_joinf(&words, ", and ",
                     "no rows of %s, which the baseline timed and its own config allows",
                     missing.backends.text);
    /* The config of a plug-in's operation does not read here. */
    const size_t absent = lacks_config ? run_counts(comparison, run).of[CHANGE_ONLY_BASELINE] : 0;
    if (absent > 0)
        phrase_joinf(&words, ", and ",
                     "no partner for %s of the baseline's, and no config that reads to "
                     "tell whether they were due",
                     counted(absent, "row").text);
    return words;
}

static struct phrase caveat(const struct comparison *comparison, size_t run)
{
    const struct compared_sweep *own = comparison->contents[run];
    for (size_t i = 0; i < own->folder_count; i++) {
        const struct curves *curves = &own->folders[i].curves;
        for (const struct curve *curve = curves->items; curve < curves->items + curves->count;
             curve++) {
            const struct phrase warning = caveat_words(curve);
            if (warning.text[0] != '\0')
                return phrase_of("%s. %s", curve_title(curve).text, warning.text);
        }
    }
    return (struct phrase){""};
}

static void print_more(const struct terminal *terminal, const struct comparison *comparison)
{
    print_unpaired_gpus(terminal, comparison);
    print_moves(terminal, comparison);
}

const struct comparer sweep_comparer = {
    .noun = "row",
    .read = read_sweep,
    .release = release_sweep,
    .timing_words = row_words,
    .group_words = group_words,
    .write_key = write_key,
    .add_charts = add_sweep_overlays,
    .why_untimed = why_untimed,
    .shortfall = shortfall,
    .caveat = caveat,
    .print_more = print_more,
    .write_more = write_moves,
    .more_files = MOVES_FILE,
};
