/* A made-up run and its decisions, for the tests of `export`. */
#ifndef TESTS_DECIDED_RUN_H
#define TESTS_DECIDED_RUN_H

#include "support/support.h"

#include "commands/export/export.h"
#include "config/key_parser.h"
#include "ops/fft_classes.h"

enum { UNMEASURED = -1 };

/* Starts zeroed. */
struct run {
    struct record record;
    struct curves curves;
    struct decisions decisions;
};

static inline struct race *add_race(struct run *run, struct race_key key, int64_t size,
                                    int64_t size2, double speedup)
{
    assert_ok(key_resize(&key, size, size2));
    const struct race race = race_with_speedup(&key, 1, speedup);
    record_add(&run->record, &race);
    return &run->record.races[run->record.race_count - 1];
}

static inline void add_row(struct race *race, struct measurement row)
{
    APPEND(race->rows, race->row_count, row);
}

static inline const struct decision *decide(struct run *run)
{
    run->curves = curves_of(&run->record);
    run->decisions = decisions_of(&run->curves);
    name_decisions(&run->decisions);
    return run->decisions.items;
}

static inline void release(struct run *run)
{
    decisions_release(&run->decisions);
    curves_release(&run->curves);
    record_release(&run->record);
}

static inline int side_at(const struct decision *decision, int64_t size, int64_t size2)
{
    const struct measurement *choice = decision_at(decision, size, size2);
    return choice != NULL ? (int)choice->side : UNMEASURED;
}

static inline struct race_key gemv_key(void)
{
    return key_from("op = gemv\nsizes = 8");
}

/* Each class has its own range and its own crossover. */
static inline void add_fft_classes(struct run *run, const char *keys, int64_t size2)
{
    static const int64_t SIZES[FFT_CLASS_COUNT][3] = {{8, 8192, 1 << 20},
                                                      {9, 4500, 1000000},
                                                      {11, 2730, 1001000},
                                                      {17, 1066, 17 * 60000L},
                                                      {131, 1618, 131 * 8000L}};
    const struct race_key key = key_from(keys);
    for (int i = 0; i < FFT_CLASS_COUNT; i++)
        for (int j = 0; j < 3; j++)
            if (size2 == 0 || (int)fft_class_of(size2) <= i)
                add_race(run, key, SIZES[i][j], size2, (double)SIZES[i][j] / (double)SIZES[i][1]);
}

#endif
