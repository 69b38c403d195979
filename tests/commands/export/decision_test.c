#include "decided_run.h"

static void the_gpu_starts_at_the_fitted_crossover(void **state)
{
    (void)state;
    struct run run = {0};
    add_race(&run, gemv_key(), 100, 0, 0.5);
    add_race(&run, gemv_key(), 1000, 0, 5);
    const struct decision *decision = decide(&run);
    /* The speed-up is N / 200. */
    assert_int_equal(side_at(decision, 199, 0), XO_CPU);
    assert_int_equal(side_at(decision, 201, 0), XO_GPU);
    assert_int_equal(side_at(decision, 99, 0), UNMEASURED);
    assert_int_equal(side_at(decision, 1001, 0), UNMEASURED);
    release(&run);
}

static void a_curve_that_no_side_wins_goes_to_the_cpu(void **state)
{
    (void)state;
    struct run run = {0};
    add_race(&run, gemv_key(), 100, 0, 1.07);
    add_race(&run, gemv_key(), 200, 0, 2)->rows[1].time_s.high = 3e-5;
    const struct decision *decision = decide(&run);
    for (int size = 100; size <= 200; size++)
        assert_int_equal(side_at(decision, size, 0), XO_CPU);
    release(&run);
}

/* The CPU wins every size but 300, where its time is `speedup` times the GPU's, give or take. */
static int side_at_lone_win(double speedup, double uncertainty, int attempt)
{
    struct run run = {0};
    for (int size = 100; size <= 500; size += 100) {
        struct race *race = add_race(&run, gemv_key(), size, 0, size == 300 ? speedup : 0.7);
        if (size != 300)
            continue;
        race->attempt = attempt;
        race->rows[0].time_s.low /= uncertainty;
        race->rows[0].time_s.high *= 2 * uncertainty - 1;
    }
    const int side = side_at(decide(&run), 300, 0);
    release(&run);
    return side;
}

static void a_lone_gpu_win_counts_only_if_it_is_precise_or_was_raced_again(void **state)
{
    (void)state;
    assert_int_equal(side_at_lone_win(2.8, 1.9, 1), XO_CPU);
    assert_int_equal(side_at_lone_win(2.8, 1.9, 2), XO_GPU);
    assert_int_equal(side_at_lone_win(2.8, 1, 1), XO_GPU);
}

static void nothing_is_said_next_to_a_race_that_lacks_a_side(void **state)
{
    (void)state;
    struct run run = {0};
    add_race(&run, gemv_key(), 100, 0, 3);
    add_race(&run, gemv_key(), 200, 0, 3)->rows[1].status = XO_CRASHED;
    add_race(&run, gemv_key(), 400, 0, 3);
    const struct decision *decision = decide(&run);
    for (int size = 100; size <= 400; size++)
        assert_int_equal(side_at(decision, size, 0), size % 300 == 100 ? XO_GPU : UNMEASURED);
    release(&run);
}

static void a_backend_is_not_named_beyond_the_last_size_that_it_ran(void **state)
{
    (void)state;
    struct run run = {0};
    add_row(add_race(&run, gemv_key(), 100, 0, 0.5), timed_row("persistent", XO_GPU, "", 1e-6));
    add_race(&run, gemv_key(), 1000, 0, 5);
    const struct decision *decision = decide(&run);
    assert_string_equal(decision_at(decision, 100, 0)->backend, "persistent");
    assert_string_equal(decision_at(decision, 101, 0)->backend, "openblas");
    assert_string_equal(decision_at(decision, 300, 0)->backend, "cublas");
    release(&run);
}

static void thread_counts_change_over_where_their_times_cross(void **state)
{
    (void)state;
    struct run run = {0};
    add_row(add_race(&run, gemv_key(), 100, 0, 0.01),
            timed_row("openblas", XO_CPU, "threads=8", 8e-7));
    add_row(add_race(&run, gemv_key(), 1600, 0, 0.4),
            timed_row("openblas", XO_CPU, "threads=8", 2e-6));
    const struct decision *decision = decide(&run);
    assert_int_equal(decision_at(decision, 795, 0)->setting.threads, 1);
    assert_int_equal(decision_at(decision, 805, 0)->setting.threads, 8);
    release(&run);
}

static void between_two_p_the_nearer_decides_among_what_both_measured(void **state)
{
    (void)state;
    struct run run = {0};
    const struct race_key key = key_from("op = gemv\nbatch = P\nsizes = 8\nsizes2 = 1");
    for (int64_t size = 100; size <= 400; size *= 2)
        add_row(add_race(&run, key, size, 1, 0.5), timed_row("persistent", XO_GPU, "", 1e-6));
    add_race(&run, key, 100, 16, 4);
    add_race(&run, key, 200, 16, 4);
    const struct decision *decision = decide(&run);
    assert_string_equal(decision_at(decision, 150, 1)->backend, "persistent");
    assert_int_equal(side_at(decision, 150, 4), XO_CPU);
    assert_int_equal(side_at(decision, 150, 5), XO_GPU);
    assert_int_equal(side_at(decision, 201, 2), UNMEASURED);
    assert_int_equal(side_at(decision, 150, 17), UNMEASURED);
    release(&run);
}

static void an_fft_class_speaks_for_no_other_unless_the_batch_is_swept(void **state)
{
    (void)state;
    struct run run = {0};
    for (int64_t size = 1024; size <= 4096; size *= 4) {
        add_race(&run, key_from("op = fft\nsizes = 8"), size, 0, 3);
        add_race(&run, key_from("op = fft\nshape = 35\nbatch = N\nsizes = 8"), size, 0, 3);
    }
    const struct decision *batches = decide(&run), *lengths = batches + 1;
    assert_string_equal(lengths->name, "t_n_batch_1_host");
    assert_int_equal(side_at(lengths, 2048, 0), XO_GPU);
    assert_int_equal(side_at(lengths, 2000, 0), UNMEASURED);
    assert_int_equal(side_at(batches, 2003, 0), XO_GPU);
    release(&run);
}

static void classes_that_only_a_plugin_knows_are_not_guessed(void **state)
{
    (void)state;
    struct run run = {0};
    for (int64_t size = 100; size <= 103; size += size == 100 ? 2 : 1) {
        struct race_key *key = &add_race(&run, gemv_key(), size, 0, 3)->key;
        TEXT_SET(key->problem.op, "theirs");
        TEXT_SET(key->size_class, size % 2 == 0 ? "even" : "odd");
    }
    const struct decision *decision = decide(&run);
    for (int size = 100; size <= 103; size++)
        assert_int_equal(side_at(decision, size, 0), size == 101 ? UNMEASURED : XO_GPU);
    release(&run);
}

static void naming_one_sides_backends_leaves_the_other_side_whole(void **state)
{
    (void)state;
    struct run run = {0};
    struct export_subject kept = {0};
    add_row(add_race(&run, gemv_key(), 100, 0, 0.5), timed_row("persistent", XO_GPU, "", 1e-6));
    assert_fails(keep_backends(&run.record, "cufft", &kept), XO_BAD_INPUT, "no backend 'cufft'");
    assert_ok(keep_backends(&run.record, "cuBLAS", &kept));
    assert_string_equal(kept.backends.text, "openblas, cublas");
    assert_int_equal(side_at(decide(&run), 100, 0), XO_CPU);
    release(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gpu_starts_at_the_fitted_crossover),
        cmocka_unit_test(a_curve_that_no_side_wins_goes_to_the_cpu),
        cmocka_unit_test(a_lone_gpu_win_counts_only_if_it_is_precise_or_was_raced_again),
        cmocka_unit_test(nothing_is_said_next_to_a_race_that_lacks_a_side),
        cmocka_unit_test(a_backend_is_not_named_beyond_the_last_size_that_it_ran),
        cmocka_unit_test(thread_counts_change_over_where_their_times_cross),
        cmocka_unit_test(between_two_p_the_nearer_decides_among_what_both_measured),
        cmocka_unit_test(an_fft_class_speaks_for_no_other_unless_the_batch_is_swept),
        cmocka_unit_test(classes_that_only_a_plugin_knows_are_not_guessed),
        cmocka_unit_test(naming_one_sides_backends_leaves_the_other_side_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
