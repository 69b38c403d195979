#include "decided_run.h"

#include "commands/export/holdout.h"

#include <stdlib.h>

static void holdout_sizes_are_new_seeded_of_mixed_classes_and_half_near(void **state)
{
    (void)state;
    struct run run = {0};
    add_fft_classes(&run, "op = fft\nsizes = 8", 0);
    const struct decision *decision = decide(&run);
    struct size_pair points[50], again[50];
    int near = 0, of_class[FFT_CLASS_COUNT] = {0};
    assert_int_equal(draw_holdout(decision, 1, points, 50), 50);
    for (int i = 0; i < 50; i++) {
        struct race_key key = *decision_key(decision);
        assert_ok(key_resize(&key, points[i].size, 0));
        assert_null(record_find(&run.record, &key, 0));
        assert_in_range(key.size, 8, 1 << 20);
        near += is_near_crossover(decision, key.size, 0);
        of_class[fft_class_of(key.size)]++;
        for (int j = 0; j < i; j++)
            assert_int_not_equal(points[j].size, key.size);
    }
    assert_int_equal(near, 25);
    for (int i = 0; i < FFT_CLASS_COUNT; i++)
        assert_in_range(of_class[i], 4, 13);
    draw_holdout(decision, 1, again, 50);
    assert_memory_equal(points, again, sizeof points);
    draw_holdout(decision, 2, again, 50);
    assert_memory_not_equal(points, again, sizeof points);
    release(&run);
}

static void regret_is_the_mean_of_the_ratios_with_unmeasured_as_cpu(void **state)
{
    (void)state;
    struct run run = {0}, check = {0};
    add_race(&run, gemv_key(), 100, 0, 0.5);
    add_race(&run, gemv_key(), 1000, 0, 5);
    const struct decision *decision = decide(&run);
    struct race_key key = gemv_key();
    TEXT_SET(key.sweep, decision->name);
    add_race(&check, key, 150, 0, 0.5);
    add_race(&check, key, 300, 0, 0.8);
    add_row(add_race(&check, key, 600, 0, 1), timed_row("kernels", XO_GPU, "", 5e-6));
    add_race(&check, key, 2000, 0, 3);
    add_race(&check, key, 3000, 0, 3)->rows[1].status = XO_OUT_OF_MEMORY;
    add_race(&check, gemv_key(), 700, 0, 0.01);
    decide(&check);
    const struct regret regret = regret_of(decision, &check.curves);
    assert_near(regret.mean[STRATEGY_SIDE], (0.25 + 2) / 4, 1e-9);
    assert_near(regret.mean[STRATEGY_CANDIDATE], (0.25 + 1 + 2) / 4, 1e-9);
    assert_near(regret.mean[STRATEGY_CPU], (1 + 2) / 4.0, 1e-9);
    assert_near(regret.mean[STRATEGY_GPU], (1 + 0.25) / 4, 1e-9);
    assert_true(regret.mean[STRATEGY_THRESHOLD] == 0);
    assert_int_equal(regret.trials[0].race->key.size, 2000);
    assert_true(regret.near_count == 2 && regret.unmeasured_count == 1 && regret.lost_count == 1);
    free(regret.trials);
    release(&check);
    release(&run);
}

static void a_candidate_never_loses_less_than_its_side(void **state)
{
    (void)state;
    struct run run = {0}, check = {0};
    add_race(&run, gemv_key(), 100, 0, 0.5);
    add_race(&run, gemv_key(), 1000, 0, 0.5);
    const struct decision *decision = decide(&run);
    struct race_key key = gemv_key();
    TEXT_SET(key.sweep, decision->name);
    struct race *race = add_race(&check, key, 300, 0, 1.1);
    race->rows[0].time_s.high = 2e-5;
    add_row(race, timed_row("openblas", XO_CPU, "threads=4", 1.4e-5));
    race->rows[2].is_chosen = true;
    assert_ptr_equal(race_leader(race, XO_CPU, BEST_BACKEND), &race->rows[2]);
    check.curves = curves_of(&check.record);
    const struct regret regret = regret_of(decision, &check.curves);
    assert_near(regret.mean[STRATEGY_SIDE], 0.1, 1e-9);
    assert_near(regret.mean[STRATEGY_CANDIDATE], 0.1, 1e-9);
    free(regret.trials);
    release(&check);
    release(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holdout_sizes_are_new_seeded_of_mixed_classes_and_half_near),
        cmocka_unit_test(regret_is_the_mean_of_the_ratios_with_unmeasured_as_cpu),
        cmocka_unit_test(a_candidate_never_loses_less_than_its_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
