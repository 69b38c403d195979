#include "model/record.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>

struct measurement measurement_of(const char *backend, xo_side side, const char *setting)
{
    struct measurement row = {
        .side = side,
        .origin = ORIGIN_MEASURED,
        .time_s = {NAN, NAN, NAN},
        .time_p99_s = NAN,
        .setup_s = NAN,
        .startup_s = NAN,
        .gflops = NAN,
        .gb_per_s = NAN,
        .elements_per_s = NAN,
        .phase_s = {NAN, NAN, NAN, NAN},
        .residual = NAN,
    };
    TEXT_SET(row.backend, backend);
    TEXT_SET(row.setting, setting);
    return row;
}

void measurement_fail(struct measurement *row, xo_status why)
{
    *row = measurement_of(row->backend, row->side, row->setting);
    row->status = why.code <= XO_ERROR ? why.code : XO_ERROR;
    measurement_add_note(row, why.message);
}

void measurement_add_note(struct measurement *row, const char *note)
{
    struct phrase all = phrase_of("%s", row->note);
    phrase_join(&all, "; ", note);
    TEXT_SET(row->note, all.text);
    /* One row is one line, which is what lets a torn last line be told from a whole one. */
    for (char *at = row->note; *at != '\0'; at++)
        if ((unsigned char)*at < ' ')
            *at = ' ';
}

bool measurement_is_recorded(const struct measurement *row)
{
    return strcmp(row->origin, ORIGIN_MEASURED) != 0;
}

bool measurement_is_fault(const struct measurement *row)
{
    return row->status >= XO_WRONG;
}

void race_add_placeholder(struct race *race, xo_side side, xo_status why)
{
    struct measurement row = measurement_of(NO_BACKEND, side, "");
    measurement_fail(&row, why);
    APPEND(race->rows, race->row_count, row);
}

const struct measurement *race_row(const struct race *race, const struct measurement *like)
{
    for (size_t i = 0; i < race->row_count; i++) {
        const struct measurement *row = &race->rows[i];
        if (strcmp(row->backend, like->backend) == 0 && strcmp(row->setting, like->setting) == 0)
            return row;
    }
    return NULL;
}

/* The two ways in which a race is looked up. */
enum lookup { BY_RACE, BY_PROBLEM, LOOKUP_COUNT };

/* Hash chains in the order of the record. A link is a race's number plus one, and 0 ends a chain.
 */
struct record_index {
    size_t race_count, capacity;
    struct links {
        size_t first, last; /* of the chain of this hash */
        size_t next;        /* after the race of this number */
    } slot[][LOOKUP_COUNT];
};

static size_t hash_of(const struct race_key *key, enum lookup lookup)
{
    const xo_problem *problem = &key->problem;
    const struct scenario *scenario = &key->scenario;
    const bool is_by_race = lookup == BY_RACE;
    const char *const texts[] = {problem->op, problem->variant, scenario->data,
                                 is_by_race ? key->sweep : "",
                                 is_by_race ? key->shape_pattern : ""};
    const int64_t numbers[] = {problem->type,
                               scenario->queue_depth,
                               2 * scenario->is_pinned + scenario->is_cold,
                               is_by_race ? key->size : problem->dim[0],
                               is_by_race ? key->size2 : problem->dim[1],
                               is_by_race ? 0 : problem->dim[2],
                               is_by_race ? 0 : problem->batch};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        hash = text_hash(hash, texts[i]);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        hash = random_branch(hash, (uint64_t)numbers[i]);
    return (size_t)hash;
}

static void index_next_race(struct record_index *index, const struct race_key *key)
{
    index->race_count++;
    for (enum lookup lookup = 0; lookup < LOOKUP_COUNT; lookup++) {
        struct links *chain = &index->slot[hash_of(key, lookup) % index->capacity][lookup];
        *(chain->last > 0 ? &index->slot[chain->last - 1][lookup].next : &chain->first) =
            index->race_count;
        chain->last = index->race_count;
    }
}

static bool is_indexed(const struct record *record)
{
    return record->index != NULL && record->index->race_count == record->race_count;
}

void record_add(struct record *record, const struct race *race)
{
    if (!is_indexed(record) || record->race_count == record->index->capacity) {
        const size_t capacity = 2 * record->race_count + 16;
        free(record->index);
        record->index =
            allocate_zeroed(1, sizeof *record->index + capacity * sizeof record->index->slot[0]);
        record->index->capacity = capacity;
    }
    APPEND(record->races, record->race_count, *race);
    for (size_t i = record->index->race_count; i < record->race_count; i++)
        index_next_race(record->index, &record->races[i].key);
}

/* The next race that may have the key, or with NULL for `after` the first. */
static const struct race *next_like(const struct record *record, const struct race_key *key,
                                    enum lookup lookup, const struct race *after)
{
    const struct record_index *index = record->index;
    size_t link = after != NULL ? (size_t)(after - record->races) + 1 : 0;
    if (!is_indexed(record))
        return link < record->race_count ? &record->races[link] : NULL;
    link = link > 0 ? index->slot[link - 1][lookup].next
                    : index->slot[hash_of(key, lookup) % index->capacity][lookup].first;
    return link > 0 ? &record->races[link - 1] : NULL;
}

const struct race *record_find(const struct record *record, const struct race_key *key, int attempt)
{
    const struct race *found = NULL;
    for (const struct race *race = NULL; (race = next_like(record, key, BY_RACE, race)) != NULL;) {
        if (race->key.size != key->size || (attempt != 0 && race->attempt != attempt))
            continue;
        if (compare_races(&race->key, key) == 0 && (!found || race->attempt > found->attempt))
            found = race;
    }
    return found;
}

static const struct race *same_after(const struct record *record, const struct race_key *key,
                                     const struct race *race)
{
    while ((race = next_like(record, key, BY_PROBLEM, race)) != NULL)
        if (compare_problems(&race->key.problem, &key->problem) == 0 &&
            compare_scenarios(&race->key.scenario, &key->scenario) == 0)
            break;
    return race;
}

const struct race *record_find_same(const struct record *record, const struct race_key *key)
{
    return same_after(record, key, NULL);
}

const struct race *record_next_same(const struct record *record, const struct race *same)
{
    const struct race_key key = same->key;
    return same_after(record, &key, same);
}

void record_release(struct record *record)
{
    for (size_t i = 0; i < record->race_count; i++)
        free(record->races[i].rows);
    free(record->races);
    free(record->index);
    *record = (struct record){0};
}
