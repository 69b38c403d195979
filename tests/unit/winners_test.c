/* The sentences, table cells and shaded bands that say who wins where along a curve. */
#include "support/support.h"

#include "config/key_parser.h"
#include "output/winner_bands.h"
#include "output/wording.h"

#include <math.h>

static struct phrase words_for(const char *op, bool is_cell, const double *speedups, size_t count)
{
    struct race_key key = key_from(phrase_of("op = %s\nsizes = 8", op).text);
    struct record record = {0};
    /* Backwards, and over an earlier attempt that says the opposite. */
    for (size_t i = count; i-- > 0;) {
        assert_ok(key_resize(&key, 8 << i, 0));
        const struct race last = race_with_speedup(&key, 2, speedups[i]);
        const struct race first = race_with_speedup(&key, 1, 1 / speedups[i]);
        record_add(&record, &last);
        record_add(&record, &first);
    }
    struct curves curves = curves_of(&record);
    assert_int_equal(curves.count, 1);
    const struct fit fit = fit_curve(curves.items, "cublas");
    const struct phrase words =
        is_cell ? fit_cell(curves.items, "cublas", &fit) : fit_words(curves.items, "cublas");
    curves_release(&curves);
    record_release(&record);
    return words;
}

#define WORDS(op, is_cell, ...)                                                                    \
    words_for(op, is_cell, (const double[]){__VA_ARGS__},                                          \
              COUNT_OF(((const double[]){__VA_ARGS__})))                                           \
        .text
#define SENTENCE(...) WORDS("gemv", false, __VA_ARGS__)
#define CELL(...) WORDS("gemv", true, __VA_ARGS__)
#define FFT_CELL(...) WORDS("fft", true, __VA_ARGS__)

static void sentences_name_every_range(void **state)
{
    (void)state;
    assert_string_equal(SENTENCE(0.1, 0.5, 2, 4), "the GPU wins from about N = 23 (16 to 32)");
    assert_string_equal(SENTENCE(0.1, 0.2, 0.3),
                        "the CPU wins from N = 8 to 32, the whole range measured");
    assert_string_equal(SENTENCE(1, 3, 3),
                        "the GPU wins from N = 16 to 32; no clear winner below 16");
    assert_string_equal(SENTENCE(1, 1, 1), "they tie from N = 8 to 32, the whole range measured");
    assert_string_equal(SENTENCE(2, 0.5),
                        "the GPU wins at first, the CPU from about N = 11 (8 to 16)");
    assert_string_equal(
        SENTENCE(0.5, 2, 2, 0.5),
        "the GPU wins from about N = 11 (8 to 16), the CPU from about 45 (32 to 64)");
}

static void a_side_is_not_said_to_win_sizes_that_are_unclear(void **state)
{
    (void)state;
    assert_string_equal(SENTENCE(0.1, 1, 1, 1, 0.1),
                        "the CPU wins from N = 8 to 128; no clear winner from 16 to 64");
    assert_string_equal(CELL(0.1, 1, 1, 1, 0.1), "CPU at 8 to 128; unclear from 16 to 64");
    assert_string_equal(CELL(0.1, 0.1, 1), "CPU at 8 to 16; unclear above 16");
    assert_string_equal(CELL(1, 3, 1), "GPU at 16; unclear below 16 and above 16");
    assert_string_equal(CELL(0.1, 1, 0.1), "CPU at 8 to 32");
}

/* 1.12 wins its race, but is too near a tie to make a range of its own. */
static void a_side_is_not_said_to_win_a_size_that_it_narrowly_loses(void **state)
{
    (void)state;
    assert_string_equal(SENTENCE(0.1, 1.12, 0.1),
                        "the CPU wins from N = 8 to 32; no clear winner at 16");
    assert_string_equal(CELL(0.1, 1.12, 0.1, 1), "CPU at 8 to 32; unclear at 16 and above 32");
    assert_string_equal(FFT_CELL(0.1, 4, 4, 1 / 1.12, 4), "GPU from 16; unclear at 64");
    assert_string_equal(CELL(0.1, 1.12, 0.1, 1, 1, 0.1),
                        "CPU at 8 to 256; unclear at 16 and from 64 to 128");
    assert_string_equal(CELL(0.1, 1.12, 0.1, 1.12, 0.1, 1.12, 0.1, 1.12, 0.1),
                        "CPU at 8 to 2048; unclear at 16 and at 64 and from 256 to 1024");
}

static void a_power_of_two_is_named_alone_only_if_it_is_certain(void **state)
{
    (void)state;
    assert_string_equal(FFT_CELL(0.1, 0.5, 2, 4), "GPU from 32");
    assert_string_equal(FFT_CELL(0.4, 0.7, 1.1, 1.7), "GPU from 32");
    assert_string_equal(FFT_CELL(0.25, 0.5, 1, 2, 4), "GPU from 32 or 64");
    assert_string_equal(FFT_CELL(0.8, 1, 1, 1, 1, 1, 1, 1.25), "GPU from 128 (16 to 1024)");
}

static void a_cell_names_the_side_that_wins_at_each_size_in_it(void **state)
{
    (void)state;
    assert_string_equal(FFT_CELL(0.5, 0.5, 0.5, 2, 2, 2, 0.5, 2, 2, 2),
                        "GPU from 64, CPU from 512, GPU from 1024");
}

/* Of the sizes 8, 16 and so on. A speed-up of 0 stands for a side with no time. */
static struct winner_bands bands_for(const double *speedups, size_t count)
{
    struct race_key key = key_from("op = gemv\nsizes = 8");
    struct record record = {0};
    for (size_t i = 0; i < count; i++) {
        assert_ok(key_resize(&key, 8 << i, 0));
        const struct race race = race_with_speedup(&key, 1, speedups[i] > 0 ? speedups[i] : 1);
        race.rows[0].status = speedups[i] > 0 ? XO_OK : XO_UNSUPPORTED;
        record_add(&record, &race);
    }
    struct curves curves = curves_of(&record);
    const struct winner_bands bands = winner_bands_of(curves.items, (struct axis){8, 4 << count});
    curves_release(&curves);
    record_release(&record);
    return bands;
}

static struct phrase winners_of(const struct winner_bands *bands)
{
    struct phrase words = {""};
    for (size_t i = 0; i < bands->count; i++)
        phrase_join(&words, " ", word_at(WINNER_WORDS, (int)bands->items[i].winner).text);
    return words;
}

static void bands_leave_unclear_and_unmeasured_sizes_to_neither_side(void **state)
{
    (void)state;
    static const double SPEEDUPS[] = {0.1, 1, 1, 0.1, 1, 0};
    const struct winner_bands bands = bands_for(SPEEDUPS, COUNT_OF(SPEEDUPS));
    assert_string_equal(winners_of(&bands).text, "cpu unsure cpu unsure unmeasured");
    assert_near(bands.items[1].sizes.low, 11.3, 0.01);
    assert_near(bands.items[1].sizes.high, 45.3, 0.01);
}

/* A crossover at 1000, and a size that the CPU wins a little above it. */
static struct phrase cell_with_a_loss_near_the_crossover(double speedup)
{
    struct race_key key = key_from("op = gemv\nsizes = 8");
    struct record record = {0};
    for (int64_t size = 600; size <= 1600; size += 20) {
        assert_ok(key_resize(&key, size, 0));
        const struct race race =
            race_with_speedup(&key, 1, size == 1300 ? speedup : pow((double)size / 1000, 2));
        race.rows[0].notes = (struct notes){.caveats = "the machine was slow"};
        record_add(&record, &race);
    }
    struct curves curves = curves_of(&record);
    const struct fit fit = fit_curve(curves.items, "cublas");
    const struct phrase words = fit_cell(curves.items, "cublas", &fit);
    curves_release(&curves);
    record_release(&record);
    return words;
}

static void a_loss_near_a_crossover_is_named_only_if_it_is_not_close(void **state)
{
    (void)state;
    assert_null(strstr(cell_with_a_loss_near_the_crossover(0.9).text, "unclear"));
    assert_non_null(strstr(cell_with_a_loss_near_the_crossover(0.75).text, "%; unclear at 1300"));
}

static void bands_leave_narrow_losses_to_neither_side(void **state)
{
    (void)state;
    static const double SPEEDUPS[] = {0.1, 1.12, 0.1, 0.1, 4, 4, 1 / 1.12, 4};
    const struct winner_bands bands = bands_for(SPEEDUPS, COUNT_OF(SPEEDUPS));
    assert_string_equal(winners_of(&bands).text, "cpu unsure cpu unsure gpu unsure gpu");
    assert_near(bands.items[1].sizes.low, 11.3, 0.01);
    assert_near(bands.items[1].sizes.high, 22.6, 0.01);
    assert_near(bands.items[5].sizes.low, 362, 0.01);
    assert_near(bands.items[5].sizes.high, 724, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sentences_name_every_range),
        cmocka_unit_test(a_side_is_not_said_to_win_sizes_that_are_unclear),
        cmocka_unit_test(a_side_is_not_said_to_win_a_size_that_it_narrowly_loses),
        cmocka_unit_test(a_power_of_two_is_named_alone_only_if_it_is_certain),
        cmocka_unit_test(a_cell_names_the_side_that_wins_at_each_size_in_it),
        cmocka_unit_test(bands_leave_unclear_and_unmeasured_sizes_to_neither_side),
        cmocka_unit_test(a_loss_near_a_crossover_is_named_only_if_it_is_not_close),
        cmocka_unit_test(bands_leave_narrow_losses_to_neither_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
