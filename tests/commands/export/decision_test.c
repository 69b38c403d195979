#include "support/support.h"

#include "commands/export/export.h"
#include "commands/export/holdout.h"
#include "config/key_parser.h"
#include "ops/fft_classes.h"
#include "ops/ops.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { UNMEASURED = -1 };

/* Starts zeroed. */
struct run {
    struct record record;
    struct curves curves;
    struct decisions decisions;
};

static struct race *add_race(struct run *run, struct race_key key, int64_t size, int64_t size2,
                             double speedup)
{
    assert_ok(key_resize(&key, size, size2));
    const struct race race = race_with_speedup(&key, 1, speedup);
    record_add(&run->record, &race);
    return &run->record.races[run->record.race_count - 1];
}

static void add_row(struct race *race, struct measurement row)
{
    APPEND(race->rows, race->row_count, row);
}

static const struct decision *decide(struct run *run)
{
    run->curves = curves_of(&run->record);
    run->decisions = decisions_of(&run->curves);
    name_decisions(&run->decisions);
    return run->decisions.items;
}

static void release(struct run *run)
{
    decisions_release(&run->decisions);
    curves_release(&run->curves);
    record_release(&run->record);
}

static int side_at(const struct decision *decision, int64_t size, int64_t size2)
{
    const struct measurement *choice = decision_at(decision, size, size2);
    return choice != NULL ? (int)choice->side : UNMEASURED;
}

static struct race_key gemv_key(void)
{
    return key_from("op = gemv\nsizes = 8");
}

/* Each class has its own range and its own crossover. */
static void add_fft_classes(struct run *run, const char *keys, int64_t size2)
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

/* Compiles the run's header into a program that prints the side of its only function, for each N
 * in a range. The caller reads that and gives it to pclose. */
static FILE *sides_printed(const struct run *run, int64_t from, int64_t to, int64_t size2)
{
    const struct path folder = scratch_folder("header");
    const struct export_subject subject = {
        .curves = &run->curves, .decisions = run->decisions, .prefix = "x"};
    FILE *out = fopen(path_join(folder.text, "main.c").text, "w");
    assert_non_null(out);
    write_export_header(out, &subject);
    fprintf(out,
            "#include <stdio.h>\nint main(void) {\n"
            "for (int64_t n = %" PRId64 "; n <= %" PRId64 "; n++)\n"
            "putchar('0' + (int)x_%s(n%s%.0" PRId64 ").side);\n}\n",
            from, to, run->decisions.items[0].name, size2 > 0 ? ", " : "", size2);
    assert_int_equal(fclose(out), 0);
    setenv("FOLDER", folder.text, 1);
    return popen("cd \"$FOLDER\" && ${CC:-cc} -std=c99 -Wall -Wextra -Wconversion -Wshadow "
                 "-Werror -pedantic main.c && ./a.out",
                 "r");
}

static void assert_header_agrees(const struct run *run, int64_t from, int64_t to, int64_t size2)
{
    FILE *sides = sides_printed(run, from, to, size2);
    for (int64_t size = from; size <= to; size++)
        if (fgetc(sides) != '1' + side_at(run->decisions.items, size, size2))
            fail_msg("the header differs at %" PRId64, size);
    assert_int_equal(pclose(sides), 0);
}

static void the_header_classes_every_fft_length_as_the_operation_does(void **state)
{
    (void)state;
    /* With the GPU winning one class alone, the side tells whether a length is of it. */
    for (int winning = 0; winning < FFT_CLASS_COUNT; winning++) {
        struct run run = {0};
        add_fft_classes(&run, "op = fft\nsizes = 8", 0);
        for (struct race *race = run.record.races; race < run.record.races + run.record.race_count;
             race++)
            race->rows[0] = timed_row("fftw", XO_CPU, "threads=1",
                                      (int)fft_class_of(race->key.size) == winning ? 1 : 1e-9);
        const struct decision *decision = decide(&run);
        xo_problem problem = decision_key(decision)->problem;
        FILE *sides = sides_printed(&run, 131, 150000, 0);
        for (problem.dim[0] = 131; problem.dim[0] <= 150000; problem.dim[0]++) {
            const char *size_class = operation_named("fft")->size_class(&problem);
            if (fgetc(sides) != (strcmp(size_class, FFT_CLASSES[winning].name) == 0 ? '2' : '1'))
                fail_msg("%" PRId64 " is %s", problem.dim[0], size_class);
        }
        assert_int_equal(pclose(sides), 0);
        if (winning % 2 == 1)
            assert_header_agrees(&run, -2, 131, 0);
        release(&run);
    }
}

static void the_header_of_a_map_answers_as_its_decision_does(void **state)
{
    (void)state;
    struct run run = {0};
    const char *keys = "op = fft\nshape = NxP\nsizes = 8\nsizes2 = 8";
    add_fft_classes(&run, keys, 4);
    add_fft_classes(&run, keys, 16);
    add_fft_classes(&run, keys, 17);
    const struct decision *decision = decide(&run);
    assert_int_equal(side_at(decision, 16384, 6), XO_GPU);
    assert_int_equal(side_at(decision, 8, 6), UNMEASURED);
    const int64_t sizes2[] = {3, 4, 6, 11, 17, 18};
    for (size_t i = 0; i < COUNT_OF(sizes2); i++)
        assert_header_agrees(&run, 0, 20000, sizes2[i]);
    release(&run);
}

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
        cmocka_unit_test(the_header_classes_every_fft_length_as_the_operation_does),
        cmocka_unit_test(the_header_of_a_map_answers_as_its_decision_does),
        cmocka_unit_test(holdout_sizes_are_new_seeded_of_mixed_classes_and_half_near),
        cmocka_unit_test(regret_is_the_mean_of_the_ratios_with_unmeasured_as_cpu),
        cmocka_unit_test(a_candidate_never_loses_less_than_its_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
