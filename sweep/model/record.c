#include "model/record.h"

#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <search.h>
#include <stdlib.h>

#define REMARKS_MARK "; note: "

static void add_to(char *list, size_t bytes, const char *item)
{
    struct phrase all = phrase_of("%s", list);
    phrase_join(&all, "; ", strstr(list, item) == NULL ? item : "");
    /* Keeps a row on one line, so that a truncated last line can be recognised. */
    for (char *at = all.text; *at != '\0'; at++)
        if ((unsigned char)*at < ' ')
            *at = ' ';
    text_copy(list, bytes, all.text);
}

void notes_add_caveat(struct notes *notes, const char *caveat)
{
    add_to(notes->caveats, sizeof notes->caveats, caveat);
}

void notes_remove_caveat(struct notes *notes, const char *caveat)
{
    struct phrase kept = {""}, item;
    for (const char *rest = notes->caveats; text_next_item(&rest, ';', &item);)
        phrase_join(&kept, "; ", strcmp(item.text, caveat) != 0 ? item.text : "");
    TEXT_SET(notes->caveats, kept.text);
}

void notes_add_remark(struct notes *notes, const char *remark)
{
    add_to(notes->remarks, sizeof notes->remarks, remark);
}

void notes_add_text(struct notes *notes, const char *text)
{
    if (strncmp(text, XO_CAVEAT, strlen(XO_CAVEAT)) != 0) {
        notes_add_remark(notes, text);
        return;
    }
    text += strlen(XO_CAVEAT);
    const char *mark = strstr(text, REMARKS_MARK);
    notes_add_caveat(notes, mark != NULL ? phrase_of("%.*s", (int)(mark - text), text).text : text);
    if (mark != NULL)
        notes_add_remark(notes, mark + strlen(REMARKS_MARK));
}

struct phrase notes_text(const struct notes *notes)
{
    struct phrase text = {""};
    if (has_caveats(notes))
        text = phrase_of(XO_CAVEAT "%s", notes->caveats);
    phrase_join(&text, REMARKS_MARK, notes->remarks);
    return text;
}

#define AT(member) offsetof(struct measurement, member)

const struct quantity QUANTITIES[QUANTITY_COUNT] = {
    [QUANTITY_TIME] = {"time_s", AT(time_s.value), 1, true},
    [QUANTITY_TIME_LOW] = {"time_low_s", AT(time_s.low), 1, true},
    [QUANTITY_TIME_HIGH] = {"time_high_s", AT(time_s.high), 1, true},
    [QUANTITY_TIME_P99] = {"time_p99_s", AT(time_p99_s), 0, false},
    [QUANTITY_SETUP] = {"setup_s", AT(setup_s), 0, false},
    [QUANTITY_STARTUP] = {"startup_s", AT(startup_s), 0, false},
    [QUANTITY_GFLOPS] = {"gflops", AT(gflops), -1, false},
    [QUANTITY_BANDWIDTH] = {"gb_per_s", AT(gb_per_s), -1, false},
    [QUANTITY_ELEMENTS] = {"elements_per_s", AT(elements_per_s), -1, false},
    [QUANTITY_UPLOAD] = {"upload_s", AT(phase_s[PHASE_UPLOAD]), 1, false},
    [QUANTITY_LAUNCH] = {"launch_s", AT(phase_s[PHASE_LAUNCH]), 1, false},
    [QUANTITY_COMPUTE] = {"compute_s", AT(phase_s[PHASE_COMPUTE]), 1, false},
    [QUANTITY_DOWNLOAD] = {"download_s", AT(phase_s[PHASE_DOWNLOAD]), 1, false},
    [QUANTITY_RESIDUAL] = {"residual", AT(residual), 0, false},
    [QUANTITY_TIME_P999] = {"time_p999_s", AT(time_p999_s), 0, false},
    [QUANTITY_TIME_MAX] = {"time_max_s", AT(time_max_s), 0, false},
    [QUANTITY_DEADLINE] = {"deadline_s", AT(deadline_s), 0, false},
    [QUANTITY_MISSES] = {"misses", AT(misses), 0, false},
};

static double *quantity_in(struct measurement *row, int id)
{
    return (double *)((char *)row + QUANTITIES[id].offset);
}

double quantity_of(const struct measurement *row, enum quantity_id id)
{
    return *quantity_in((struct measurement *)row, (int)id);
}

struct measurement measurement_of(const char *backend, xo_side side, struct setting setting)
{
    struct measurement row = {
        .side = side, .setting = setting, .origin = ORIGIN_MEASURED, .reference_s = NAN};
    TEXT_SET(row.backend, backend);
    TEXT_SET(row.info.title, backend);
    for (int id = 0; id < QUANTITY_COUNT; id++)
        *quantity_in(&row, id) = NAN;
    return row;
}

void measurement_set_time(struct measurement *row, struct estimate time_s)
{
    const double factor = time_s.value / row->time_s.value;
    for (int id = 0; id < QUANTITY_COUNT; id++)
        *quantity_in(row, id) *= pow(factor, QUANTITIES[id].power_of_time);
    row->time_s = time_s;
}

void measurement_set_rates(struct measurement *row, const xo_work *work)
{
    const double time_s = row->time_s.value;
    row->gflops = work->flops > 0 ? work->flops / time_s / 1e9 : NAN;
    row->gb_per_s = work->bytes_moved > 0 ? work->bytes_moved / time_s / 1e9 : NAN;
    row->elements_per_s = work->elements > 0 ? work->elements / time_s : NAN;
}

void measurement_fail(struct measurement *row, xo_status why)
{
    const struct backend_info info = row->info;
    *row = measurement_of(row->backend, row->side, row->setting);
    row->info = info;
    row->status = why.code <= XO_ERROR ? why.code : XO_ERROR;
    (why.code == XO_UNSUPPORTED ? notes_add_text : notes_add_remark)(&row->notes, why.message);
}

bool measurement_is_recorded(const struct measurement *row)
{
    return strcmp(row->origin, ORIGIN_MEASURED) != 0;
}

bool measurement_is_estimated(const struct measurement *row)
{
    return strncmp(row->origin, ORIGIN_ESTIMATED, strlen(ORIGIN_ESTIMATED)) == 0;
}

bool measurement_is_fault(const struct measurement *row)
{
    return row->status >= XO_WRONG;
}

bool measurement_is_placeholder(const struct measurement *row)
{
    return strcmp(row->backend, NO_BACKEND) == 0;
}

void race_add_placeholder(struct race *race, xo_side side, xo_status why)
{
    struct measurement row = measurement_of(NO_BACKEND, side, (struct setting){0});
    measurement_fail(&row, why);
    APPEND(race->rows, race->row_count, row);
}

bool is_same_candidate(const struct measurement *a, const struct measurement *b)
{
    return strcmp(a->backend, b->backend) == 0 && is_same_setting(&a->setting, &b->setting);
}

const struct measurement *race_row(const struct race *race, const struct measurement *like)
{
    for (size_t i = 0; i < race->row_count; i++)
        if (is_same_candidate(&race->rows[i], like))
            return &race->rows[i];
    return NULL;
}

/* The numbers of the races that have one hash, in rising order. Each race is in two of these: by
 * its place in its sweep, and by its problem. */
struct hash_chain {
    uint64_t hash;
    size_t *numbers, count;
};

static int by_hash(const void *a, const void *b)
{
    return ORDER(((const struct hash_chain *)a)->hash, ((const struct hash_chain *)b)->hash);
}

/* Not of the dimensions, which need not follow the size in a key that is looked up. */
static uint64_t place_hash(const struct race_key *key)
{
    const struct phrase place = phrase_of("%s %s %d %s %s %" PRId64 " %" PRId64, key->sweep,
                                          key->problem.op, key->problem.type, key->problem.variant,
                                          key->shape_pattern, key->size, key->size2);
    return scenario_hash(text_hash(0, place.text), &key->scenario);
}

void record_add(struct record *record, const struct race *race)
{
    const uint64_t hashes[] = {place_hash(&race->key), race_hash(&race->key)};
    for (size_t i = 0; i < COUNT_OF(hashes); i++) {
        struct hash_chain wanted = {.hash = hashes[i]};
        struct hash_chain **chain = required(tsearch(&wanted, &record->index, by_hash));
        if (*chain == &wanted)
            *chain = memcpy(allocate_zeroed(1, sizeof wanted), &wanted, sizeof wanted);
        APPEND((*chain)->numbers, (*chain)->count, record->race_count);
    }
    APPEND(record->races, record->race_count, *race);
}

static struct hash_chain chain_of(const struct record *record, uint64_t hash)
{
    struct hash_chain chain = {.hash = hash};
    struct hash_chain *const *found = tfind(&chain, &record->index, by_hash);
    chain = found != NULL ? **found : chain;
    while (chain.count > 0 && chain.numbers[chain.count - 1] >= record->race_count)
        chain.count--;
    return chain;
}

const struct race *record_find(const struct record *record, const struct race_key *key, int attempt)
{
    const struct hash_chain chain = chain_of(record, place_hash(key));
    const struct race *found = NULL;
    for (size_t i = 0; i < chain.count; i++) {
        const struct race *race = &record->races[chain.numbers[i]];
        if ((attempt == 0 || race->attempt == attempt) && compare_races(&race->key, key) == 0 &&
            (!found || race->attempt > found->attempt))
            found = race;
    }
    return found;
}

const struct race *record_next_same(const struct record *record, const struct race_key *key,
                                    const struct race *race)
{
    const struct hash_chain chain = chain_of(record, race_hash(key));
    for (size_t i = 0; i < chain.count; i++) {
        const struct race *other = &record->races[chain.numbers[i]];
        if ((race == NULL || other > race) &&
            compare_problems(&other->key.problem, &key->problem) == 0 &&
            compare_scenarios(&other->key.scenario, &key->scenario) == 0)
            return other;
    }
    return NULL;
}

const struct race *record_find_same(const struct record *record, const struct race_key *key)
{
    return record_next_same(record, key, NULL);
}

static void release_chain(void *chain)
{
    free(((struct hash_chain *)chain)->numbers);
    free(chain);
}

void record_release(struct record *record)
{
    for (size_t i = 0; i < record->race_count; i++)
        free(record->races[i].rows);
    free(record->races);
    tdestroy(record->index, release_chain);
    *record = (struct record){0};
}

int64_t race_process(const struct race *race)
{
    int64_t process = 1;
    for (size_t i = 0; i < race->row_count; i++)
        if (!measurement_is_recorded(&race->rows[i]) && race->rows[i].process > process)
            process = race->rows[i].process;
    return process;
}

int64_t record_process(const struct record *record)
{
    return record->race_count > 0 ? race_process(&record->races[record->race_count - 1]) : 1;
}
