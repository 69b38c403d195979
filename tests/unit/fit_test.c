#include "support/support.h"

#include "analysis/fit.h"
#include "config/key_parser.h"

#include <math.h>
#include <stdlib.h>

struct measured_size {
    int64_t size;
    struct estimate speedup;
};

static struct fit fit_of(const struct measured_size *sizes, size_t count)
{
    enum { CAPACITY = 32 };
    struct race_key key = key_from("op = gemv\nsizes = 8");
    struct race races[CAPACITY];
    const struct race *curve[CAPACITY];
    assert_in_range(count, 1, CAPACITY);
    for (size_t i = 0; i < count; i++) {
        const struct estimate speedup = sizes[i].speedup;
        assert_ok(key_resize(&key, sizes[i].size, 0));
        races[i] = race_with_speedup(&key, 1, speedup.value);
        races[i].rows[0].time_s.low *= speedup.low / speedup.value;
        races[i].rows[0].time_s.high *= speedup.high / speedup.value;
        curve[i] = &races[i];
    }
    const struct fit fit = fit_curve(&(struct curve){curve, count}, "cublas");
    for (size_t i = 0; i < count; i++)
        free(races[i].rows);
    return fit;
}

static void ties_and_noise_around_a_crossover_widen_its_interval(void **state)
{
    (void)state;
    static const struct measured_size SIZES[] = {
        {8, {0.5, 0.5, 0.5}}, {16, {1, 1, 1}}, {32, {1, 1, 2}}, {64, {1, 1, 1}}, {128, {2, 2, 2}}};
    const struct fit fit = fit_of(SIZES, COUNT_OF(SIZES));
    assert_int_equal(fit.count, 1);
    assert_true(fit.crossovers->size.low < 25 && fit.crossovers->size.high > 40);
}

/* The CPU's times are steady up to 2400, and long and noisy from 2432. A line through them follows
 * the steady ones, and passes 1 beyond two wins of the GPU. */
static void a_crossover_at_a_caches_edge_is_not_put_beyond_the_gpus_wins(void **state)
{
    (void)state;
    static const struct measured_size SIZES[] = {
        {1664, {0.62, 0.6, 0.64}},  {1792, {0.66, 0.64, 0.68}}, {1920, {0.68, 0.66, 0.7}},
        {2048, {0.7, 0.68, 0.72}},  {2208, {0.72, 0.7, 0.74}},  {2304, {0.73, 0.71, 0.75}},
        {2400, {0.74, 0.72, 0.76}}, {2432, {1.5, 1.15, 2.6}},   {2560, {1.7, 1.2, 2.8}},
        {3072, {1.6, 1.4, 1.8}}};
    const struct fit fit = fit_of(SIZES, COUNT_OF(SIZES));
    assert_int_equal(fit.count, 1);
    assert_in_range(lround(fit.crossovers->size.value), 2400, 2432);
    assert_int_equal(lround(fit.crossovers->size.low), 2400);
    assert_int_equal(lround(fit.crossovers->size.high), 3072);
}

/* A line through the near ties up to 256 passes 1 at 200, though the CPU wins clearly at 264. */
static void a_crossover_is_not_put_before_a_clear_win_that_the_next_size_supports(void **state)
{
    (void)state;
    static const struct measured_size SIZES[] = {
        {16, {0.0017, 0.0016, 0.0018}}, {64, {0.09, 0.083, 0.096}}, {192, {0.92, 0.84, 1.05}},
        {208, {1.01, 0.88, 1.92}},      {216, {1.07, 0.85, 1.24}},  {224, {0.99, 0.93, 1.13}},
        {236, {1.04, 0.95, 1.09}},      {248, {1.01, 0.94, 1.11}},  {256, {1.14, 1.01, 1.28}},
        {264, {0.24, 0.14, 0.43}},      {768, {0.67, 0.61, 1.3}},   {1024, {1.17, 1.12, 1.29}}};
    const struct fit fit = fit_of(SIZES, COUNT_OF(SIZES));
    assert_int_equal(fit.count, 1);
    assert_in_range(lround(fit.crossovers->size.value), 768, 1024);

    struct measured_size mirrored[COUNT_OF(SIZES)];
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        const struct measured_size *from = &SIZES[COUNT_OF(SIZES) - 1 - i];
        mirrored[i] = (struct measured_size){
            (1 << 18) / from->size,
            {1 / from->speedup.value, 1 / from->speedup.high, 1 / from->speedup.low}};
    }
    const struct fit mirrored_fit = fit_of(mirrored, COUNT_OF(mirrored));
    assert_int_equal(mirrored_fit.count, 1);
    assert_in_range(lround(mirrored_fit.crossovers->size.value), 256, 341);
}

static void one_disturbed_race_does_not_move_a_crossover(void **state)
{
    (void)state;
    enum { SIZES = 21, TRUE_SIZE = 720 };
    /* On either side of it, and a certain win for the wrong side. */
    for (int64_t disturbed = 660; disturbed <= 780; disturbed += 120) {
        struct measured_size sizes[SIZES];
        for (int64_t i = 0; i < SIZES; i++) {
            const int64_t size = 520 + 20 * i;
            const double wrong = size < TRUE_SIZE ? 3 : 0.33,
                         speedup = size == disturbed ? wrong : pow((double)size / TRUE_SIZE, 2);
            sizes[i] = (struct measured_size){size, {speedup, speedup / 1.3, speedup * 1.3}};
        }
        const struct fit fit = fit_of(sizes, SIZES);
        assert_int_equal(fit.count, 1);
        assert_true(fit.crossovers->size.low < TRUE_SIZE && TRUE_SIZE < fit.crossovers->size.high);
    }
}

/* Too many for the line alone to tell them from the rest. */
static void slower_settings_that_lead_by_chance_do_not_move_a_crossover(void **state)
{
    (void)state;
    enum { SIZES = 9, TRUE_SIZE = 720 };
    struct race_key key = key_from("op = gemv\nsizes = 8");
    struct race races[SIZES];
    const struct race *curve[SIZES];
    for (int64_t i = 0; i < SIZES; i++) {
        const int64_t size = 640 + 20 * i;
        assert_ok(key_resize(&key, size, 0));
        races[i] =
            race_with_speedup(&key, 1, pow((double)size / TRUE_SIZE, 2) * (i % 2 == 1 ? 1.8 : 1));
        races[i].rows[0].setting.threads = i % 2 == 1 ? 12 : 16;
        curve[i] = &races[i];
    }
    const struct fit fit = fit_curve(&(struct curve){curve, SIZES}, "cublas");
    assert_int_equal(fit.count, 1);
    assert_near(fit.crossovers->size.value, TRUE_SIZE, 0.02);
    for (size_t i = 0; i < SIZES; i++)
        free(races[i].rows);
}

/* A line through the two measured sizes, between which the curve may bend, would give ±15%. */
static void rough_estimates_do_not_narrow_a_crossover(void **state)
{
    (void)state;
    static const int64_t SIZES[] = {128, 160, 192, 208, 224, 240, 272, 512};
    enum { COUNT = COUNT_OF(SIZES) };
    struct race_key key = key_from("op = gemv\nsizes = 8");
    struct race races[COUNT];
    const struct race *curve[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        assert_ok(key_resize(&key, SIZES[i], 0));
        races[i] = race_with_speedup(&key, 1, pow((double)SIZES[i] / 210, 1.5));
        curve[i] = &races[i];
    }
    for (size_t i = 1; i + 1 < COUNT; i++) {
        struct measurement *gpu = &races[i].rows[1];
        TEXT_SET(gpu->origin, ORIGIN_ESTIMATED);
        gpu->time_s.low /= 4;
        gpu->time_s.high *= 4;
    }
    const struct fit fit = fit_curve(&(struct curve){curve, COUNT}, "cublas");
    assert_int_equal(fit.count, 1);
    assert_near(fit.crossovers->size.value, 210, 0.02);
    assert_int_equal(lround(fit.crossovers->size.low), 128);
    assert_int_equal(lround(fit.crossovers->size.high), 512);
    for (size_t i = 0; i < COUNT; i++)
        free(races[i].rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ties_and_noise_around_a_crossover_widen_its_interval),
        cmocka_unit_test(a_crossover_at_a_caches_edge_is_not_put_beyond_the_gpus_wins),
        cmocka_unit_test(a_crossover_is_not_put_before_a_clear_win_that_the_next_size_supports),
        cmocka_unit_test(one_disturbed_race_does_not_move_a_crossover),
        cmocka_unit_test(slower_settings_that_lead_by_chance_do_not_move_a_crossover),
        cmocka_unit_test(rough_estimates_do_not_narrow_a_crossover),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
