/* The search and the fit, followed to their end against speed-ups given by a formula. */
#include "support/support.h"

#include "analysis/fit.h"
#include "analysis/regression.h"
#include "base/memory.h"
#include "output/wording.h"

#include <math.h>
#include <stdlib.h>

typedef double (*model)(int64_t size, int64_t process);

struct result {
    struct fit fit;
    struct phrase words, cell;
    size_t races;
    int64_t processes;
};

/* A model gives NaN for a size at which the GPU has no time. */
static struct result follow_for(enum purpose purpose, const char *keys, model speedup_at)
{
    struct config config;
    struct record record = {0};
    assert_ok(config_from(phrase_of("[s]\n%s\n", keys).text, &config));
    config.sweeps->policy.purpose = purpose;
    for (struct plan plan; (plan = plan_next(&config, &record, NULL)).count > 0; free(plan.tasks)) {
        for (const struct task *task = plan.tasks; task < plan.tasks + plan.count; task++) {
            const double speedup = speedup_at(task->key.size, plan.process);
            const struct race race =
                race_with_speedup(&task->key, task->attempt, isnan(speedup) ? 1 : speedup);
            race.rows[0].process = race.rows[1].process = plan.process;
            if (isnan(speedup))
                measurement_fail(&race.rows[1], xo_fail(XO_OUT_OF_MEMORY, "too large"));
            assert_null(record_find(&record, &task->key, task->attempt));
            record_add(&record, &race);
        }
        assert_true(record.race_count < 200);
    }
    struct curves curves = curves_of(&record);
    assert_int_equal(curves.count, 1);
    struct result result = {fit_curve(curves.items, PLAIN_BACKEND),
                            fit_words(curves.items, PLAIN_BACKEND), .races = record.race_count,
                            .processes = record_process(&record)};
    result.cell = fit_cell(curves.items, PLAIN_BACKEND, &result.fit);
    curves_release(&curves);
    record_release(&record);
    config_release(&config);
    return result;
}

static struct result follow(const char *keys, model speedup_at)
{
    return follow_for(PURPOSE_RECORD, keys, speedup_at);
}

static double slope_to_700(int64_t size, int64_t process)
{
    (void)process;
    return (double)size / 700;
}

static void a_smooth_crossover_is_found_by_more_than_one_process(void **state)
{
    (void)state;
    const struct result result = follow("op = gemv", slope_to_700);
    assert_int_equal(result.fit.count, 1);
    assert_near(result.fit.crossovers->size.value, 700, 0.001);
    assert_in_range(result.processes, 2, 3);
    assert_in_range(result.races, 14, 26);
    assert_non_null(strstr(result.words.text, "the GPU wins from about N = 700 (6"));
    assert_non_null(strstr(result.cell.text, "GPU from 700 ±"));
}

static double slow_first_process(int64_t size, int64_t process)
{
    return (double)size / 700 * (process == 1 ? 1.2 : 1);
}

static void processes_that_disagree_widen_the_interval(void **state)
{
    (void)state;
    const struct result steady = follow("op = gemv", slope_to_700),
                        result = follow("op = gemv", slow_first_process);
    assert_true(crossover_margin(result.fit.crossovers) >
                1.5 * crossover_margin(steady.fit.crossovers));
    assert_true(result.fit.crossovers->size.low < 700 && 700 < result.fit.crossovers->size.high);
}

/* At the middle of a line through many races of one process, each with this standard deviation. */
static double margin_with_races_of(double deviation)
{
    struct point points[101];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        const double x = ((double)i - 50) / 200;
        points[i] = (struct point){.x = x, .y = x, .variance = deviation * deviation, .process = 1};
    }
    const struct line line = fit_line(points, COUNT_OF(points), 0, 0.4);
    return line_margin_at(&line, 0);
}

static void more_races_do_not_average_away_the_noise_of_a_busy_machine(void **state)
{
    (void)state;
    assert_near(margin_with_races_of(0.06), 2 * PROCESS_SCATTER, 0.05);
    assert_near(margin_with_races_of(0.17), 2 * 0.15, 0.05);
}

static double shallow_slope(int64_t size, int64_t process)
{
    (void)process;
    return pow((double)size / 700, 0.25);
}

static void in_a_hurry_only_a_wide_interval_gets_a_third_process(void **state)
{
    (void)state;
    assert_int_equal(follow_for(PURPOSE_CROSSOVER, "op = gemv", slope_to_700).processes, 2);
    assert_int_equal(follow_for(PURPOSE_CROSSOVER, "op = gemv", shallow_slope).processes, 3);
}

/* cuBLAS wins from 700, and a slower backend from 2800, by the slope that `slower` has at 700. */
static struct plan plan_of_second_process(const struct config *config, struct record *record,
                                          model slower)
{
    struct plan plan;
    for (; (plan = plan_next(config, record, NULL)).stage != STAGE_CONFIRM; free(plan.tasks)) {
        for (const struct task *task = plan.tasks; task < plan.tasks + plan.count; task++) {
            struct race race =
                race_with_speedup(&task->key, task->attempt, slope_to_700(task->key.size, 1));
            const double slower_s = race.rows[0].time_s.value / slower(task->key.size / 4, 1);
            APPEND(
                race.rows, race.row_count,
                timed_row("kernels", XO_GPU, "launch=graph transfer=copy", fmax(slower_s, 2e-5)));
            for (size_t i = 0; i < race.row_count; i++)
                race.rows[i].process = plan.process;
            record_add(record, &race);
        }
    }
    return plan;
}

static int sizes_added_for_slower_backend(const char *sizes, model slower)
{
    struct config config;
    struct record record = {0};
    assert_ok(config_from(phrase_of("[s]\nop = gemv\nsizes = %s\n", sizes).text, &config));
    config.sweeps->policy.purpose = PURPOSE_CROSSOVER;
    const struct plan plan = plan_of_second_process(&config, &record, slower);
    int near = 0;
    for (size_t i = 0; i < plan.count; i++)
        near += plan.tasks[i].key.size > 1500 && plan.tasks[i].attempt == 1;
    free(plan.tasks);
    record_release(&record);
    config_release(&config);
    return near;
}

static void in_a_hurry_a_wide_interval_of_any_backend_gets_sizes_in_the_second_process(void **state)
{
    (void)state;
    assert_in_range(sizes_added_for_slower_backend("8..16k", shallow_slope), 3, 5);
}

static void in_a_hurry_a_narrow_interval_gets_sizes_only_in_a_wide_gap(void **state)
{
    (void)state;
    assert_in_range(sizes_added_for_slower_backend("512, 1k, 2k, 2880, 4k", slope_to_700), 3, 5);
    assert_int_equal(sizes_added_for_slower_backend("512, 1k, 2k, 2400, 2880, 4k", slope_to_700),
                     0);
}

static void a_fresh_process_does_not_race_one_curve_three_times_in_a_row(void **state)
{
    (void)state;
    struct config config;
    struct record record = {0};
    assert_ok(config_from("[s]\nop = gemv\ndata = host, A:resident, resident\n", &config));
    const struct plan plan = plan_of_second_process(&config, &record, shallow_slope);
    assert_true(plan.count >= 12);
    for (size_t i = 2; i < plan.count; i++)
        assert_true(compare_curves(&plan.tasks[i - 2].key, &plan.tasks[i].key) != 0 ||
                    compare_curves(&plan.tasks[i - 1].key, &plan.tasks[i].key) != 0);
    free(plan.tasks);
    record_release(&record);
    config_release(&config);
}

static double step_at_700(int64_t size, int64_t process)
{
    (void)process;
    return size < 700 ? 0.5 : 2;
}

static void a_step_stays_a_step(void **state)
{
    (void)state;
    const struct crossover step = follow("op = gemv", step_at_700).fit.crossovers[0];
    assert_true(step.is_step && step.size.low < 700 && 700 <= step.size.high);
    assert_true(step.size.high <= 1.05 * step.size.low);

    const struct crossover unrefined =
        follow("op = gemv\nrefine = no", step_at_700).fit.crossovers[0];
    assert_true(unrefined.size.low == 512 && unrefined.size.high == 1024);
}

static double island(int64_t size, int64_t process)
{
    (void)process;
    return size >= 100 && size <= 160 ? 2 : 0.5;
}

static double glitch(int64_t size, int64_t process)
{
    return size == 128 && process == 1 ? 2 : 0.5;
}

static void an_island_stays_and_a_glitch_goes(void **state)
{
    (void)state;
    const struct result real = follow("op = gemv", island), chance = follow("op = gemv", glitch);
    assert_int_equal(real.fit.count, 2);
    assert_near(real.fit.crossovers[0].size.value, 100, 0.05);
    assert_near(real.fit.crossovers[1].size.value, 160, 0.05);
    assert_int_equal(real.fit.crossovers[1].winner_above, WINNER_CPU);
    assert_non_null(strstr(real.words.text, ", the CPU from about 1"));
    assert_int_equal(chance.fit.count, 0);
    assert_string_equal(chance.words.text,
                        "the CPU wins from N = 8 to 4096, the whole range measured");
}

/* Neighbouring sizes differ by a quarter, so that their winners alternate. */
static double ragged(int64_t size, int64_t process)
{
    (void)process;
    return pow((double)size / 700, 0.5) * (size / 20 % 2 == 0 ? 1.12 : 1 / 1.12);
}

static void alternating_winners_make_one_crossover(void **state)
{
    (void)state;
    const struct result result = follow("op = gemv\nsizes = 200..2000 +20", ragged);
    assert_int_equal(result.fit.count, 1);
    assert_near(result.fit.crossovers->size.value, 700, 0.05);
}

static void powers_of_two_get_no_size_between_them(void **state)
{
    (void)state;
    const struct result result = follow("op = fft", slope_to_700);
    assert_string_equal(result.words.text, "the GPU wins from N = 1024");
    assert_near(result.fit.crossovers->size.value, 700, 0.001);
    assert_int_equal(result.races, 10 + 2 * 2);
    /* That it is one curve shows that every added size is of its class. */
    assert_near(
        follow("op = fft\nsizes = 131, 521, 1031, 4099", slope_to_700).fit.crossovers->size.value,
        700, 0.01);
}

static double untimed_near_700(int64_t size, int64_t process)
{
    return size > 512 && size < 1024 ? NAN : slope_to_700(size, process);
}

/* Steep up to 8192, where the GPU is just ahead, and nearly level after it. */
static double bend_at_8192(int64_t size, int64_t process)
{
    (void)process;
    return 1.05 * pow((double)size / 8192, size < 8192 ? 1.25 : 0.35);
}

static void a_crossover_between_powers_of_two_lies_where_the_speedup_passes_one(void **state)
{
    (void)state;
    const struct result result = follow("op = fft\nsizes = 8..65536", bend_at_8192);
    assert_near(result.fit.crossovers->size.value, 8192 * pow(1.05, -1 / 1.25), 0.001);
}

static void the_search_ends_where_sizes_get_no_verdict(void **state)
{
    (void)state;
    const struct result result = follow("op = gemv", untimed_near_700);
    assert_in_range(result.races, 11, 15);
    assert_true(result.fit.crossovers->size.low == 512 && result.fit.crossovers->size.high == 1024);
}

static double level_from_700(int64_t size, int64_t process)
{
    return fmin(slope_to_700(size, process), 1);
}

static void a_curve_that_levels_off_at_a_tie_has_no_crossover(void **state)
{
    (void)state;
    assert_string_equal(follow("op = gemv", level_from_700).words.text,
                        "the CPU wins from N = 8 to 512; no clear winner above 512");
}

/* An f32 matrix passes 256 KiB at N = 257. */
static double cpu_gains_at_touch_limit(int64_t size, int64_t process)
{
    (void)process;
    return (double)size / (size <= 256 ? 200 : 800);
}

static void a_range_of_the_cpu_just_above_the_touch_limit_is_found(void **state)
{
    (void)state;
    const enum purpose purposes[] = {PURPOSE_RECORD, PURPOSE_CROSSOVER};
    for (size_t i = 0; i < COUNT_OF(purposes); i++) {
        const struct result result = follow_for(
            purposes[i], "op = gemm\nsizes = 16..1024 *4\ndata = host", cpu_gains_at_touch_limit);
        assert_int_equal(result.fit.count, 3);
        assert_near(result.fit.crossovers[1].size.value, 256, 0.05);
        assert_near(result.fit.crossovers[2].size.value, 800, 0.02);
    }
}

/* Just above the limits of an f64 gemm, an f32 gemm and an FFT. */
static double cpu_wins_narrow_ranges(int64_t size, int64_t process)
{
    (void)process;
    return (size >= 182 && size <= 210) || (size >= 257 && size <= 290) || size == 65536 ? 0.5
                                                                                         : 1.5;
}

static void a_narrow_range_above_the_touch_limit_is_found(void **state)
{
    (void)state;
    const char *const sweeps[] = {"op = gemm\ntype = f64\nsizes = 64, 256\ndata = host",
                                  "op = gemm\nsizes = 256, 384\ndata = host",
                                  "op = fft\nsizes = 512..2M *4\ndata = host"};
    for (size_t i = 0; i < COUNT_OF(sweeps); i++)
        assert_int_equal(follow(sweeps[i], cpu_wins_narrow_ranges).fit.count, 2);
}

static double gpu_wins_by_two(int64_t size, int64_t process)
{
    (void)size, (void)process;
    return 2;
}

static double gpu_wins_by_a_hundred(int64_t size, int64_t process)
{
    (void)size, (void)process;
    return 100;
}

static void the_touch_limit_gets_a_race_only_where_the_cpu_may_win(void **state)
{
    (void)state;
    const char *const gemm = "op = gemm\nsizes = 64, 1024\ndata = host";
    assert_int_equal(follow(gemm, gpu_wins_by_two).races, 3);
    assert_int_equal(follow(gemm, gpu_wins_by_a_hundred).races, 2);
    assert_int_equal(
        follow("op = gemv\nsizes = 64, 1024\ndata = A:resident", gpu_wins_by_two).races, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_smooth_crossover_is_found_by_more_than_one_process),
        cmocka_unit_test(processes_that_disagree_widen_the_interval),
        cmocka_unit_test(more_races_do_not_average_away_the_noise_of_a_busy_machine),
        cmocka_unit_test(in_a_hurry_only_a_wide_interval_gets_a_third_process),
        cmocka_unit_test(
            in_a_hurry_a_wide_interval_of_any_backend_gets_sizes_in_the_second_process),
        cmocka_unit_test(in_a_hurry_a_narrow_interval_gets_sizes_only_in_a_wide_gap),
        cmocka_unit_test(a_fresh_process_does_not_race_one_curve_three_times_in_a_row),
        cmocka_unit_test(a_step_stays_a_step),
        cmocka_unit_test(an_island_stays_and_a_glitch_goes),
        cmocka_unit_test(a_range_of_the_cpu_just_above_the_touch_limit_is_found),
        cmocka_unit_test(a_narrow_range_above_the_touch_limit_is_found),
        cmocka_unit_test(the_touch_limit_gets_a_race_only_where_the_cpu_may_win),
        cmocka_unit_test(alternating_winners_make_one_crossover),
        cmocka_unit_test(powers_of_two_get_no_size_between_them),
        cmocka_unit_test(a_crossover_between_powers_of_two_lies_where_the_speedup_passes_one),
        cmocka_unit_test(the_search_ends_where_sizes_get_no_verdict),
        cmocka_unit_test(a_curve_that_levels_off_at_a_tie_has_no_crossover),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
