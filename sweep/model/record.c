#include "model/record.h"

#include "base/memory.h"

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

void record_add(struct record *record, const struct race *race)
{
    APPEND(record->races, record->race_count, *race);
}

const struct race *record_find(const struct record *record, const struct race_key *key, int attempt)
{
    const struct race *found = NULL;
    for (size_t i = 0; i < record->race_count; i++) {
        const struct race *race = &record->races[i];
        if (race->key.size != key->size || (attempt != 0 && race->attempt != attempt))
            continue;
        if (compare_races(&race->key, key) == 0 && (!found || race->attempt > found->attempt))
            found = race;
    }
    return found;
}

const struct race *record_find_same(const struct record *record, const struct race_key *key)
{
    for (size_t i = 0; i < record->race_count; i++) {
        const struct race *race = &record->races[i];
        if (compare_problems(&race->key.problem, &key->problem) == 0 &&
            compare_scenarios(&race->key.scenario, &key->scenario) == 0)
            return race;
    }
    return NULL;
}

void record_release(struct record *record)
{
    for (size_t i = 0; i < record->race_count; i++)
        free(record->races[i].rows);
    free(record->races);
    *record = (struct record){0};
}
