#include "support/support.h"

#include "commands/ask/crossover.h"
#include "config/key_parser.h"

#include <stdlib.h>

static struct race_key scaled(const char *op, const char *shape)
{
    struct race_key key = key_from(phrase_of("op = %s\nshape = %s", op, shape).text);
    assert_ok(make_scalable(&key));
    return key;
}

static void a_shape_keeps_its_proportions_or_its_thin_sides(void **state)
{
    (void)state;
    static const char *const CASES[][3] = {{"gemv", "10x100", "Nx10N"},
                                           {"gemv", "100000x5000", "20NxN"},
                                           {"gemv", "10x100000", "10xN"},
                                           {"gemv", "1x5", "1xN"},
                                           {"gemv", "1x1", "NxN"},
                                           {"gemm", "4096x1x25088", "Nx1x6N"},
                                           {"gemm", "32x32x10000", "32x32xN"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_string_equal(scaled(CASES[i][0], CASES[i][1]).shape_pattern, CASES[i][2]);
}

static void an_fft_keeps_its_size_class(void **state)
{
    (void)state;
    assert_string_equal(scaled("fft", "1024x1031").size_class, "large-prime");
    assert_string_equal(scaled("fft", "1024x1080").size_class, "smooth");
    assert_string_equal(scaled("fft", "1024x512").size_class, "power-of-two");
    assert_int_equal(scaled("fft", "1009").size, 1009);
}

static void a_curve_is_extended_far_only_by_a_change_of_winner(void **state)
{
    (void)state;
    struct race_key key = key_from("op = gemv\nsizes = 64");
    struct race last = race_with_speedup(&key, 1, 0.5);
    assert_ok(key_resize(&key, 2048, 0));
    struct race cpu_win = race_with_speedup(&key, 1, 0.5), gpu_win = race_with_speedup(&key, 1, 2);
    const struct curve curve = {(const struct race *[]){&last}, 1};
    assert_true(can_extend_curve(&curve, 256, NULL));
    assert_false(can_extend_curve(&curve, 2048, NULL));
    assert_false(can_extend_curve(&curve, 2048, &cpu_win));
    assert_true(can_extend_curve(&curve, 2048, &gpu_win));
    free(last.rows);
    free(cpu_win.rows);
    free(gpu_win.rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shape_keeps_its_proportions_or_its_thin_sides),
        cmocka_unit_test(an_fft_keeps_its_size_class),
        cmocka_unit_test(a_curve_is_extended_far_only_by_a_change_of_winner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
