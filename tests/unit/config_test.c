#include "support/support.h"

#include <stdlib.h>

static void assert_same_races(const struct config *a, const struct config *b)
{
    assert_int_equal(a->sweep_count, b->sweep_count);
    for (size_t i = 0; i < a->sweep_count; i++) {
        assert_int_equal(a->sweeps[i].race_count, b->sweeps[i].race_count);
        for (size_t j = 0; j < a->sweeps[i].race_count; j++)
            assert_int_equal(compare_races(&a->sweeps[i].races[j], &b->sweeps[i].races[j]), 0);
    }
}

static void lists_multiply_out_with_a_problems_scenarios_together(void **state)
{
    (void)state;
    struct config config;
    assert_ok(
        config_from("[global]\ntype = f64\n[s]\nop = gemv\nshape = NxN, 10x4N\nsizes = 8..32\n"
                    "data = host, A:resident\n",
                    &config));
    const struct race_key *races = config.sweeps[0].races;
    assert_int_equal(config.sweeps[0].race_count, 2 * 3 * 2);
    assert_int_equal(compare_problems(&races[0].problem, &races[1].problem), 0);
    assert_string_equal(races[11].scenario.data, "A:resident");
    assert_string_equal(shape_text(&races[11].problem).text, "10x128");
    assert_int_equal(races[11].size, 32);
    assert_int_equal(races[11].problem.type, XO_F64);
    config_release(&config);
}

static void keys_come_out_in_one_spelling(void **state)
{
    (void)state;
    const struct race_key gemv = key_from(
        "op = GEMV\nshape = 7\nvariant = col+T\ndata = X:gpu + a:Resident\ncalls = queued");
    assert_string_equal(gemv.problem.variant, "t+col");
    assert_string_equal(gemv.shape_pattern, "7x7");
    assert_string_equal(gemv.scenario.data, "A:resident+x:gpu");
    assert_string_equal(calls_text(&gemv.scenario).text, "queued:100");
    const struct race_key fft =
        key_from("op = fft\nshape = 8\ntype = c64, f64\ndata = in:gpu+out:gpu, gpu");
    assert_int_equal(fft.problem.type, XO_F64);
    assert_string_equal(fft.scenario.data, "gpu");
}

static void fft_sizes_fall_into_classes(void **state)
{
    (void)state;
    assert_string_equal(key_from("op = fft\nshape = 64x32").size_class, "power-of-two");
    assert_string_equal(key_from("op = fft\nshape = 35x35x35").size_class, "smooth");
    assert_string_equal(key_from("op = fft\nshape = 34x34x34").size_class, "medium-prime");
    assert_string_equal(key_from("op = fft\nshape = 4099").size_class, "large-prime");
}

static void errors_name_the_line_and_the_cause(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"[s]\nop = gemv\nsize = 8\n", "test.ini:3: unknown key 'size'; did you mean 'sizes'?"},
        {"[s]\n\nop = gmev\n", "test.ini:3: op: unknown operation 'gmev'; did you mean 'gemv'?"},
        {"[global]\ndata = A:resident\n[s]\nop = fft\n", "test.ini:2: data: unknown operand"},
        {"[s]\nop = gemv\nmemory = pined\n", "did you mean 'pinned'?"},
        {"[s]\nop = gemv\nop = fft\n", "test.ini:3: 'op' is already set"},
        {"[s]\nop = gemv\n[s]\n", "test.ini:3: there is already a sweep"},
        {"[s]\nop = gemv\n[empty]\n", "test.ini:3: [empty] needs 'op'"},
        {"op = gemv\n", "test.ini:1: 'op' needs a [section]"},
        {"[s]\nop gemv\n", "test.ini:2: expected 'key = value'"},
        {"[s\n", "test.ini:1: expected [name]"},
        {"; nothing\n", "has no sweep"},
        {"[s]\nop = gemv\nsizes = 8,\n", "test.ini:3: sizes: a value is missing"},
        {"[s]\nop = gemv\nshape = 8x8\nsizes = 4\n", "test.ini:4: sizes: neither"},
        {"[s]\nop = gemv\nshape = 2x2x2\n", "has 3 dimensions"},
        {"[s]\nop = gemv\nshape = PxP\n", "second variable"},
        {"[s]\nop = gemv\nvariant = n+t\n", "exclude each other"},
        {"[s]\nop = gemv\ntype = u32\n", "gemv has no type u32"},
        {"[s]\nop = gemv\nsizes = 2^39\n",
         "test.ini:3: sizes: gemv 549755813888x549755813888 is too large"},
        {"[s]\nop = gemv\ncalls = queued\nidle = 1ms\n", "test.ini:4: idle: idle calls"},
        {"[s]\nop = gemv\ntie = 5\n", "such as 5%"},
        {"[s]\nop = gemv\nseed = 1, 2\n", "not a list"},
        {"[s]\nop = gemv\nshape = NxP\nsizes = 1..1000 +1\nsizes2 = 1..1000 +1\n",
         "limit of 100000 races"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct config config;
        assert_fails(config_from(CASES[i][0], &config), XO_BAD_INPUT, CASES[i][1]);
        config_release(&config);
    }
}

static void an_untidy_file_gives_the_same_races(void **state)
{
    (void)state;
    char untidy[2048] =
        "\xEF\xBB\xBF# a note\r\n  [s] ; here\r\n\tOP: \"gemv\" # why\r\n    Sizes = 8";
    for (int size = 9; size <= 200; size++)
        snprintf(strchr(untidy, '\0'), 8, ", %d", size);
    struct config clean, typed;
    assert_ok(config_from("[s]\nop = gemv\nsizes = 8..200 +1\n", &clean));
    assert_ok(config_from(untidy, &typed));
    assert_same_races(&clean, &typed);
    config_release(&clean);
    config_release(&typed);
}

static void an_override_beats_every_section(void **state)
{
    (void)state;
    struct config config = {0};
    const char *text =
        "[global]\ntype = f64\n[a]\nop = gemv\ntype = c32\n[b]\nop = gemv\nshape = 5x5\n";
    assert_ok(config_read(&config, scratch_file(scratch_folder("set").text, "c.ini", text).text));
    assert_ok(config_override(&config, "type=f32"));
    assert_ok(config_override(&config, "type = c64"));
    assert_ok(config_override(&config, "sizes=3"));
    assert_fails(config_override(&config, "tpye=f32"), XO_BAD_INPUT, "--set tpye=f32: unknown key");
    assert_ok(config_expand(&config));
    assert_int_equal(config.sweeps[0].races[0].problem.type, XO_C64);
    assert_int_equal(config.sweeps[1].races[0].problem.type, XO_C64);
    assert_int_equal(config.sweeps[0].race_count, 1);
    config_release(&config);
}

static void the_written_config_has_every_default_and_reads_back(void **state)
{
    (void)state;
    struct config config, again;
    assert_ok(config_from(
        "[a]\nop = fft\n[b]\nop = noop\n[c]\nop = gemv, fft\nbatch = P\nsizes2 = 2,3\n", &config));
    char *text = config_text(&config);
    assert_non_null(strstr(text, "variant    = c2c\nshape      = N\n"));
    assert_non_null(strstr(text, "tie        = 5%\n"));
    assert_ok(config_from(text, &again));
    assert_same_races(&config, &again);
    free(text);
    config_release(&config);
    config_release(&again);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_multiply_out_with_a_problems_scenarios_together),
        cmocka_unit_test(keys_come_out_in_one_spelling),
        cmocka_unit_test(fft_sizes_fall_into_classes),
        cmocka_unit_test(errors_name_the_line_and_the_cause),
        cmocka_unit_test(an_untidy_file_gives_the_same_races),
        cmocka_unit_test(an_override_beats_every_section),
        cmocka_unit_test(the_written_config_has_every_default_and_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
