#include "support/support.h"

#include "base/random.h"
#include "commands/compare/comparison.h"
#include "commands/run/compare.h"

#include <math.h>
#include <stdlib.h>

static enum change judged(double ratio, double low, double high)
{
    return change_of((struct estimate){ratio, low, high}, DEFAULT_BAND);
}

static void a_change_must_pass_the_band_and_rule_out_no_change(void **state)
{
    (void)state;
    assert_int_equal(judged(1.2, 1.15, 1.25), CHANGE_SLOWER);
    assert_int_equal(judged(1 / 1.2, 0.8, 0.87), CHANGE_FASTER);
    assert_int_equal(judged(1.08, 1.04, 1.12), CHANGE_SAME);
    assert_int_equal(judged(1.5, 0.9, 2.0), CHANGE_UNSURE);
    assert_int_equal(judged(0.5, 0.3, 1.1), CHANGE_UNSURE);
}

static void a_noisy_row_is_never_called_the_same(void **state)
{
    (void)state;
    assert_int_equal(judged(1.0, 0.95, 1.3), CHANGE_UNSURE);
    assert_int_equal(judged(1.0, 0.7, 1.05), CHANGE_UNSURE);
}

static void add(struct timings *timings, uint64_t id, uint64_t group, double time_s)
{
    const struct timing timing = {id, group, .time_s = {time_s, time_s / 1.03, time_s * 1.03}};
    APPEND(timings->items, timings->count, timing);
}

static void every_timing_is_in_one_pair_whatever_the_ids(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        uint64_t random = seed;
        struct timings runs[2] = {0};
        int uses[2][8] = {0};
        for (uint64_t i = random_next(&random) % 24; i > 0; i--) {
            const uint64_t run = random_next(&random) % 2, id = random_next(&random) % 8;
            add(&runs[run], id, 0, exp2(uses[run][id]++));
        }
        timings_index(&runs[0]);
        timings_index(&runs[1]);
        const struct pairs pairs = pairs_of(&runs[0], &runs[1], DEFAULT_BAND);
        size_t expected[CHANGE_COUNT] = {0};
        for (int id = 0; id < 8; id++) {
            const int before = uses[0][id], after = uses[1][id];
            const enum change surplus = after > before ? CHANGE_ONLY_RUN : CHANGE_ONLY_BASELINE;
            expected[CHANGE_SAME] += (size_t)(before < after ? before : after);
            expected[surplus] += (size_t)abs(before - after);
        }
        assert_memory_equal(count_changes(pairs.items, pairs.count).of, expected, sizeof expected);
        free(pairs.items);
        timings_release(&runs[0]);
        timings_release(&runs[1]);
    }
}

static void a_missing_or_copied_time_is_not_judged(void **state)
{
    (void)state;
    const struct timing timed = {.time_s = {1, 1, 1}}, untimed = {.time_s = {NAN, NAN, NAN}};
    const struct timing copied = {.time_s = {1, 1, 1}, .is_recorded = true};
    assert_int_equal(pair_of(&timed, &untimed, 0.1).change, CHANGE_LOST);
    assert_int_equal(pair_of(&untimed, &timed, 0.1).change, CHANGE_GAINED);
    assert_int_equal(pair_of(&untimed, &untimed, 0.1).change, CHANGE_UNTIMED);
    assert_int_equal(pair_of(&timed, &copied, 0.1).change, CHANGE_COPIED);
    assert_int_equal(pair_of(&timed, &timed, 0.1).change, CHANGE_SAME);
}

/* Eight runs of three groups of ten. A factor of 0 leaves the timing out. */
static struct outliers outliers_with(double (*factor)(size_t run, uint64_t id))
{
    struct timings runs[8] = {0};
    for (size_t run = 0; run < COUNT_OF(runs); run++)
        for (uint64_t id = 0; id < 30; id++)
            if (factor(run, id) != 0)
                add(&runs[run], id, id / 10, (double)(id + 1) * factor(run, id));
    const struct outliers outliers = outliers_of(runs, COUNT_OF(runs), DEFAULT_BAND);
    for (size_t run = 0; run < COUNT_OF(runs); run++)
        timings_release(&runs[run]);
    return outliers;
}

static double stray_rows(size_t run, uint64_t id)
{
    return (id + run) % 8 == 0 ? 3 : 1 + 0.01 * (double)run;
}

static void stray_rows_make_no_outlier(void **state)
{
    (void)state;
    assert_int_equal(outliers_with(stray_rows).count, 0);
}

static double sick_runs(size_t run, uint64_t id)
{
    if (run == 0 && id < 10)
        return 1.3;
    if (run == 1 && id == 9)
        return 19;
    if (run == 2 && id >= 20)
        return 0;
    return run == 5 && id == 15 ? NAN : run == 7 && id < 10 ? 0.5 : 1;
}

static void runs_that_are_slow_lacking_failing_or_fast_are_named(void **state)
{
    (void)state;
    static const struct {
        size_t run;
        enum change change;
    } EXPECTED[] = {{0, CHANGE_SLOWER},
                    {1, CHANGE_SLOWER},
                    {2, CHANGE_ONLY_BASELINE},
                    {5, CHANGE_LOST},
                    {7, CHANGE_FASTER}};
    const struct outliers outliers = outliers_with(sick_runs);
    assert_int_equal(outliers.count, COUNT_OF(EXPECTED));
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++) {
        assert_int_equal(outliers.items[i].run, EXPECTED[i].run);
        assert_int_equal(outliers.items[i].change, EXPECTED[i].change);
    }
    assert_near(outliers.items[0].median_ratio, 1.3, 1e-9);
    assert_near(outliers.items[1].median_ratio, 19, 1e-9);
    free(outliers.items);
}

/* A letter for each size 1, 2, 4...: who wins, with t for a tie and u for unsure. */
static struct record record_of(const char *winners)
{
    struct record record = {0};
    struct race_key key = key_from("op = gemv\nsizes = 1");
    for (; *winners != '\0'; winners++, key.size *= 2) {
        const struct race race = race_with_speedup(&key, 1,
                                                   *winners == 'c'   ? 0.5
                                                   : *winners == 'g' ? 2
                                                                     : 1);
        race.rows[0].time_s.high *= *winners == 'u' ? 3 : 1;
        record_add(&record, &race);
    }
    return record;
}

static void assert_moves(const char *before, const char *after, const char *expected)
{
    struct record records[] = {record_of(before), record_of(after)};
    struct curves curves[] = {curves_of(&records[0]), curves_of(&records[1])};
    struct moves moves = {0};
    struct phrase found = {""};
    add_moves(&moves, curves[0].items, curves[1].items, 1);
    for (const struct crossover_move *move = moves.items; move < moves.items + moves.count;
         move++) {
        phrase_join(&found, ", ", word_at(WINNER_WORDS, (int)move->winner).text);
        phrase_join(&found, " ", word_at(SHIFT_WORDS, (int)move->shift).text);
        if (move->shift == SHIFT_MOVED)
            phrase_add(&found, " %g", move->factor);
    }
    assert_string_equal(found.text, expected);
    free(moves.items);
    for (size_t i = 0; i < 2; i++) {
        curves_release(&curves[i]);
        record_release(&records[i]);
    }
}

static void a_crossover_moves_only_if_its_brackets_do_not_overlap(void **state)
{
    (void)state;
    assert_moves("ccgggg", "ccccgg", "gpu moved 4");
    assert_moves("cccggg", "ccgggg", "gpu moved 0.5");
    assert_moves("ccttgg", "ccccgg", "gpu stayed");
    assert_moves("cctccc", "cccccc", "");
}

static void an_island_displaces_no_crossover(void **state)
{
    (void)state;
    assert_moves("cccccgg", "cgcccgg", "gpu stayed, gpu new, cpu new");
}

static void a_crossover_is_gone_only_where_its_sizes_have_verdicts(void **state)
{
    (void)state;
    assert_moves("ccccgg", "cccccc", "gpu gone");
    assert_moves("ccccgg", "cccctt", "gpu gone");
    assert_moves("ccccgg", "ccccuu", "gpu unseen");
    assert_moves("ccccgg", "ccc", "gpu unseen");
    assert_moves("ccc", "ccccgg", "gpu unseen");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_must_pass_the_band_and_rule_out_no_change),
        cmocka_unit_test(a_noisy_row_is_never_called_the_same),
        cmocka_unit_test(every_timing_is_in_one_pair_whatever_the_ids),
        cmocka_unit_test(a_missing_or_copied_time_is_not_judged),
        cmocka_unit_test(stray_rows_make_no_outlier),
        cmocka_unit_test(runs_that_are_slow_lacking_failing_or_fast_are_named),
        cmocka_unit_test(a_crossover_moves_only_if_its_brackets_do_not_overlap),
        cmocka_unit_test(an_island_displaces_no_crossover),
        cmocka_unit_test(a_crossover_is_gone_only_where_its_sizes_have_verdicts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
