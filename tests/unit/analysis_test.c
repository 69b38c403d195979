#include "support/chance.h"

#include "analysis/statistics.h"
#include "commands/ask/answer.h"
#include "config/key_parser.h"
#include "output/wording.h"

#include <math.h>
#include <stdlib.h>

static void the_interval_holds_the_median_nineteen_times_in_twenty(void **state)
{
    (void)state;
    uint64_t random = 1;
    for (size_t count = 6; count <= 40; count += 17) {
        int held = 0;
        for (int trial = 0; trial < 2000; trial++) {
            double values[40];
            for (size_t i = 0; i < count; i++)
                values[i] = exp((double)(random_next(&random) >> 11) / 0x1p53 * 4 - 2);
            const struct estimate estimate = median_of_turns(values, count);
            held += estimate.low <= 1 && 1 <= estimate.high;
        }
        assert_in_range(held, 1890, 1980);
    }
}

static void a_second_process_widens_the_interval_and_a_third_outvotes_only_an_outlier(void **state)
{
    (void)state;
    const struct estimate latest = {10, 9.8, 10.2};
    const struct estimate two = pool_attempts(latest, (const double[]){13}, 1);
    assert_true(two.value == 10 && two.low == 9.8 && two.high == 13);
    const struct estimate three = pool_attempts(latest, (const double[]){20, 20.1}, 2);
    assert_true(three.value == 20 && three.low > 19 && three.high < 21);
    const struct estimate spread = pool_attempts(latest, (const double[]){12, 12.1}, 2);
    assert_true(spread.value == 12 && spread.low == 10);
}

static void a_win_needs_its_whole_interval_clear_of_the_band(void **state)
{
    (void)state;
    assert_int_equal(winner_of((struct estimate){1.10, 1.06, 1.14}, 0.05), WINNER_GPU);
    assert_int_equal(winner_of((struct estimate){0.90, 0.86, 0.94}, 0.05), WINNER_CPU);
    assert_int_equal(winner_of((struct estimate){1.08, 1.04, 1.12}, 0.05), WINNER_TIE);
    assert_int_equal(winner_of((struct estimate){1.50, 1.04, 2.00}, 0.05), WINNER_UNSURE);
    assert_int_equal(winner_of((struct estimate){1.00, 0.70, 1.10}, 0.05), WINNER_UNSURE);
    assert_int_equal(winner_of((struct estimate){1.10, 1.06, 1.14}, 0.20), WINNER_TIE);
}

static void a_chosen_candidate_leads_until_it_is_clearly_beaten(void **state)
{
    (void)state;
    struct measurement rows[] = {timed_row("openblas", XO_CPU, "threads=4", 10),
                                 timed_row("openblas", XO_CPU, "threads=8", 9.9),
                                 timed_row("openblas", XO_CPU, "threads=2", 1)};
    const struct race race = {.rows = rows, .row_count = COUNT_OF(rows)};
    rows[0].is_chosen = true;
    rows[2].status = XO_WRONG;
    assert_ptr_equal(race_leader(&race, XO_CPU, BEST_BACKEND), &rows[0]);
    rows[1] = timed_row("openblas", XO_CPU, "threads=8", 9);
    assert_ptr_equal(race_leader(&race, XO_CPU, BEST_BACKEND), &rows[1]);
    assert_int_equal(race_verdict(&race, BEST_BACKEND).winner, WINNER_UNMEASURED);
}

static void an_erratic_cpu_candidate_denies_the_gpu_a_win(void **state)
{
    (void)state;
    struct measurement rows[] = {timed_row("fftw", XO_CPU, "threads=1", 100),
                                 timed_row("fftw", XO_CPU, "threads=2", 900),
                                 timed_row("cufft", XO_GPU, "", 75)};
    const struct race race = {.tie = 0.05, .rows = rows, .row_count = COUNT_OF(rows)};
    assert_int_equal(race_verdict(&race, BEST_BACKEND).winner, WINNER_GPU);
    rows[1].time_s.low = 50;
    assert_int_equal(race_verdict(&race, BEST_BACKEND).winner, WINNER_UNSURE);
}

static void the_gpu_wins_if_any_of_its_backends_clearly_does(void **state)
{
    (void)state;
    struct measurement rows[] = {timed_row("openblas", XO_CPU, "", 20),
                                 timed_row("kernels", XO_GPU, "", 13.5),
                                 timed_row("persistent", XO_GPU, "", 17)};
    rows[1].time_s.high = 19.7;
    const struct race race = {.tie = 0.05, .rows = rows, .row_count = COUNT_OF(rows)};
    assert_int_equal(race_verdict(&race, "kernels").winner, WINNER_UNSURE);
    const struct verdict best = race_verdict(&race, BEST_BACKEND);
    assert_int_equal(best.winner, WINNER_GPU);
    assert_ptr_equal(best.gpu, &rows[2]);
}

static void a_caveat_is_shown_whoever_wins(void **state)
{
    (void)state;
    const struct race_key key = key_from("op = gemv\nshape = 8");
    const struct race race = race_with_speedup(&key, 1, 3), *only = &race;
    assert_string_equal(caveat_words(&(struct curve){&only, 1}).text, "");
    notes_add_caveat(&race.rows[0].notes, "a guessed plan");
    assert_string_equal(caveat_words(&(struct curve){&only, 1}).text,
                        "Caveat: OpenBLAS, 1 thread at 8x8: a guessed plan");
    free(race.rows);
}

static void break_even_repays_the_difference_in_one_time_costs(void **state)
{
    (void)state;
    const struct race_key key = key_from("op = gemv\nshape = 8");
    struct race race = race_with_speedup(&key, 1, 3);
    race.rows[0].startup_s = race.rows[0].setup_s = 0.01;
    race.rows[1].startup_s = 0.3;
    race.rows[1].setup_s = 0.12;
    struct verdict verdict = race_verdict(&race, BEST_BACKEND);
    assert_near(break_even_of(&race, &verdict).calls, 0.4 / 2e-5, 1e-4);
    assert_near(break_even_of(&race, &verdict).calls_without_cpu_setup, 0.41 / 2e-5, 1e-4);
    verdict.winner = WINNER_TIE;
    assert_true(isinf(break_even_of(&race, &verdict).calls));
    free(race.rows);
}

static void a_rate_is_set_against_the_limit_that_binds_it(void **state)
{
    (void)state;
    const struct limits limits = {50, 3000, 25, 1 << 20, 1 << 20};
    const struct race race = {.key = key_from("op = gemv\nshape = 8")};
    struct measurement row = timed_row("cublas", XO_GPU, "", 1e-3);
    row.gb_per_s = 20;
    const struct share copied = share_of_limit(&race, &row, 20e6, &limits);
    assert_int_equal(copied.bound, BOUND_LINK);
    assert_near(copied.fraction, 0.8, 1e-9);
    assert_int_equal(share_of_limit(&race, &row, 0, &limits).bound, BOUND_GPU);
    row = timed_row("openblas", XO_CPU, "", 1e-6);
    row.gb_per_s = 100;
    const struct share cached = share_of_limit(&race, &row, 0, &limits);
    assert_true(cached.bound == BOUND_HOST && cached.fraction == 2 && cached.is_cached);
}

static void random_rows(uint64_t *random, struct measurement *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const double time_s = random_between(random, 1, 2);
        rows[i] = timed_row(i % 2 ? "cublas" : "openblas", i % 2 ? XO_GPU : XO_CPU, "", time_s);
        rows[i].time_s.low /= random_between(random, 1, 1.1);
        rows[i].time_s.high *= random_between(random, 1, 1.1);
        rows[i].is_chosen = random_below(random, 4) == 0;
    }
}

static void a_verdict_ignores_the_order_of_rows_and_mirrors_with_the_sides(void **state)
{
    (void)state;
    uint64_t random = 1;
    int seen[WINNER_UNMEASURED + 1] = {0};
    for (int trial = 0; trial < 5000; trial++) {
        struct measurement rows[6], mirrored[COUNT_OF(rows)];
        const size_t count = 1 + random_below(&random, COUNT_OF(rows));
        random_rows(&random, rows, count);
        for (size_t i = 0; i < count; i++) {
            mirrored[i] = rows[count - 1 - i];
            mirrored[i].side = mirrored[i].side == XO_CPU ? XO_GPU : XO_CPU;
        }
        struct race race = {.tie = 0.05, .rows = rows, .row_count = count};
        const struct verdict verdict = race_verdict(&race, BEST_BACKEND);
        race.rows = mirrored;
        assert_int_equal(race_verdict(&race, BEST_BACKEND).winner,
                         verdict.winner == WINNER_CPU   ? WINNER_GPU
                         : verdict.winner == WINNER_GPU ? WINNER_CPU
                                                        : verdict.winner);
        assert_true(count == 1 || (verdict.speedup.low < verdict.speedup.value &&
                                   verdict.speedup.value < verdict.speedup.high));
        for (size_t i = 0; i < count && verdict.winner == WINNER_GPU; i += 2)
            assert_true(rows[i].time_s.high > verdict.gpu->time_s.value);
        seen[verdict.winner]++;
    }
    for (size_t winner = 0; winner < COUNT_OF(seen); winner++)
        assert_true(seen[winner] > 20);
}

static void ranges_cover_any_curve_with_each_sizes_own_winner(void **state)
{
    (void)state;
    uint64_t random = 1;
    struct race_key key = key_from("op = gemv\nsizes = 8");
    for (int trial = 0; trial < 200; trial++) {
        struct record record = {0};
        for (int attempt = 1; attempt <= 20; attempt++) {
            assert_ok(key_resize(&key, 1 + (int64_t)random_below(&random, 15), 0));
            const struct race race =
                race_with_speedup(&key, attempt, random_between(&random, 0.7, 1.4));
            record_add(&record, &race);
        }
        struct curves curves = curves_of(&record);
        struct range range, last = {0, 0, WINNER_UNMEASURED};
        size_t covered = 0;
        for (size_t next = 0; curve_next_range(curves.items, "cublas", &next, &range);
             last = range) {
            assert_true(range.size_from > last.size_to && range.winner != last.winner);
            for (key.size = range.size_from; key.size <= range.size_to; key.size++) {
                const struct race *race = record_find(&record, &key, 0);
                assert_true(race == NULL || race_verdict(race, "cublas").winner == range.winner);
                covered += race != NULL;
            }
        }
        assert_int_equal(covered, curves.race_count);
        curves_release(&curves);
        record_release(&record);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_holds_the_median_nineteen_times_in_twenty),
        cmocka_unit_test(a_second_process_widens_the_interval_and_a_third_outvotes_only_an_outlier),
        cmocka_unit_test(a_win_needs_its_whole_interval_clear_of_the_band),
        cmocka_unit_test(a_chosen_candidate_leads_until_it_is_clearly_beaten),
        cmocka_unit_test(an_erratic_cpu_candidate_denies_the_gpu_a_win),
        cmocka_unit_test(the_gpu_wins_if_any_of_its_backends_clearly_does),
        cmocka_unit_test(a_caveat_is_shown_whoever_wins),
        cmocka_unit_test(break_even_repays_the_difference_in_one_time_costs),
        cmocka_unit_test(a_rate_is_set_against_the_limit_that_binds_it),
        cmocka_unit_test(a_verdict_ignores_the_order_of_rows_and_mirrors_with_the_sides),
        cmocka_unit_test(ranges_cover_any_curve_with_each_sizes_own_winner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
