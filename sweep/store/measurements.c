#include "store/measurements.h"

#include "base/memory.h"
#include "store/columns.h"
#include "store/csv_lines.h"

#include <stdlib.h>

void write_race(FILE *out, const struct race *race)
{
    for (size_t i = 0; i < race->row_count; i++) {
        const struct line line = {race->key, race->attempt, (int64_t)race->row_count, race->tie,
                                  race->rows[i]};
        write_sheet_line(out, &MEASUREMENTS_SHEET, &line);
    }
}

void write_measurements(FILE *out, const void *record)
{
    const struct record *all = record;
    write_sheet_header(out, &MEASUREMENTS_SHEET);
    for (size_t i = 0; i < all->race_count; i++)
        write_race(out, &all->races[i]);
}

/* The lines of one attempt, once they are sorted. */
struct group {
    const struct line **lines;
    size_t count;
};

static int compare_attempts(const struct line *a, const struct line *b)
{
    const int order = compare_races(&a->key, &b->key);
    return order != 0 ? order : (a->attempt > b->attempt) - (a->attempt < b->attempt);
}

static int by_attempt_then_place(const void *a, const void *b)
{
    const struct line *left = *(const struct line *const *)a,
                      *right = *(const struct line *const *)b;
    const int order = compare_attempts(left, right);
    return order != 0 ? order : left < right ? -1 : 1;
}

static int by_first_place(const void *a, const void *b)
{
    return ((const struct group *)a)->lines[0] < ((const struct group *)b)->lines[0] ? -1 : 1;
}

static xo_status add_attempt(struct record *record, struct group group, bool *is_clean)
{
    const struct line *first = group.lines[0];
    if ((int64_t)group.count < first->candidates) {
        *is_clean = false;
        return xo_ok();
    }
    if ((int64_t)group.count > first->candidates)
        return xo_fail(XO_BAD_INPUT, "%s %s of sweep [%s] has %zu rows, more than its candidates",
                       first->key.problem.op, shape_text(&first->key.problem).text,
                       first->key.sweep, group.count);
    struct race race = {first->key, (int)first->attempt, first->tie, NULL, 0};
    for (size_t i = 0; i < group.count; i++)
        APPEND(race.rows, race.row_count, group.lines[i]->row);
    record_add(record, &race);
    return xo_ok();
}

static xo_status gather_attempts(const struct lines *lines, struct record *record, bool *is_clean)
{
    const struct line **sorted = allocate_zeroed(lines->count, sizeof(const struct line *));
    struct group *groups = allocate_zeroed(lines->count, sizeof *groups);
    size_t group_count = 0;
    for (size_t i = 0; i < lines->count; i++)
        sorted[i] = (const struct line *)lines->items + i;
    qsort(sorted, lines->count, sizeof(const struct line *), by_attempt_then_place);
    for (size_t i = 0; i < lines->count; i++) {
        if (i == 0 || compare_attempts(sorted[i - 1], sorted[i]) != 0)
            groups[group_count++].lines = &sorted[i];
        groups[group_count - 1].count++;
    }
    qsort(groups, group_count, sizeof *groups, by_first_place);
    xo_status status = xo_ok();
    for (size_t i = 0; i < group_count && status.code == XO_OK; i++)
        status = add_attempt(record, groups[i], is_clean);
    free(groups);
    free(sorted);
    return status;
}

xo_status read_measurements(const char *path, struct record *record, bool *is_clean)
{
    struct lines lines = {0};
    xo_status status = read_lines(&MEASUREMENTS_SHEET, path, &lines);
    *is_clean = lines.is_as_written;
    if (status.code == XO_OK)
        status = status_at(path, gather_attempts(&lines, record, is_clean));
    free(lines.items);
    return status;
}
