/* How often the verdict is right on a noisy, drifting fake machine. Every trial has its own seed.
 */
#include "support/support.h"

#include "fakes/fake.h"

#include <math.h>
#include <stdlib.h>

#define NOISY "noise=0.04 bias=0.015 drift=0.08"
#define GLOBAL                                                                                     \
    "[global]\nop = gemv\ndata = resident\nthreads = 1\nlaunch = stream\nbackends = fake-cpu, "    \
    "fake-gpu\n"

enum { TRIALS = 200 };

static const double GPU_FIXED_S = FAKE_LAUNCH_S + FAKE_KERNEL_S + FAKE_WAIT_S;

static double elements_for_speedup(double speedup)
{
    return speedup * GPU_FIXED_S / (FAKE_CPU_ELEMENT_S - speedup * FAKE_GPU_ELEMENT_S);
}

/* Each trial is a sweep with `keys`, whose last line goes on with 16 + its number if it `varies`.
 */
static struct record run_trials(const char *keys, bool varies)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    fputs(GLOBAL, out);
    for (int trial = 0; trial < TRIALS; trial++)
        fprintf(out, "[%d]\nseed = %d\n%s%.0d\n", trial, trial, keys, varies ? 16 + trial : 0);
    fclose(out);
    setenv("CROSSOVER_FAKE", NOISY, 1);
    const struct record record = measure_config(text);
    free(text);
    return record;
}

static void the_bracket_holds_the_true_crossover(void **state)
{
    (void)state;
    struct record record = run_trials("sizes = 16..2048\nshape = Nx", true);
    struct curves curves = curves_of(&record);
    int held = 0;
    assert_int_equal(curves.count, TRIALS);
    for (const struct curve *curve = curves.items; curve < curves.items + curves.count; curve++) {
        const double truth = elements_for_speedup(1) / (double)curve_key(curve)->problem.dim[1];
        double last_cpu = 0, first_gpu = INFINITY;
        struct range range;
        for (size_t next = 0; curve_next_range(curve, BEST_BACKEND, &next, &range);) {
            last_cpu = range.winner == WINNER_CPU ? (double)range.size_to : last_cpu;
            first_gpu =
                range.winner == WINNER_GPU ? fmin(first_gpu, (double)range.size_from) : first_gpu;
        }
        /* And it is no wider than the tie that it spans. */
        held += last_cpu < truth && truth < first_gpu && first_gpu < 1.5 * last_cpu;
    }
    print_message("held in %d of %d\n", held, TRIALS);
    assert_true(held >= 0.95 * TRIALS);
    curves_release(&curves);
    record_release(&record);
}

static void count_winners(double speedup, const char *keys, int winners[WINNER_UNMEASURED + 1])
{
    struct record record =
        run_trials(phrase_of("%sshape = 1x%.0f", keys, elements_for_speedup(speedup)).text, false);
    struct curves curves = curves_of(&record);
    assert_int_equal(curves.race_count, TRIALS);
    for (size_t i = 0; i < curves.race_count; i++)
        winners[race_verdict(curves.all_races[i], BEST_BACKEND).winner]++;
    print_message("at %.3f: cpu %d, gpu %d, tie %d, unsure %d\n", speedup, winners[WINNER_CPU],
                  winners[WINNER_GPU], winners[WINNER_TIE], winners[WINNER_UNSURE]);
    curves_release(&curves);
    record_release(&record);
}

static void equal_candidates_seldom_get_a_winner(void **state)
{
    (void)state;
    int winners[WINNER_UNMEASURED + 1] = {0};
    count_winners(1, "", winners);
    assert_true(winners[WINNER_CPU] + winners[WINNER_GPU] <= 0.05 * TRIALS);
    assert_true(winners[WINNER_TIE] >= 0.9 * TRIALS);
}

static void candidates_fifteen_percent_apart_get_the_right_one(void **state)
{
    (void)state;
    int gpu_ahead[WINNER_UNMEASURED + 1] = {0}, cpu_ahead[WINNER_UNMEASURED + 1] = {0};
    count_winners(1.15, "", gpu_ahead);
    count_winners(1 / 1.15, "", cpu_ahead);
    assert_true(gpu_ahead[WINNER_GPU] >= 0.9 * TRIALS && gpu_ahead[WINNER_CPU] == 0);
    assert_true(cpu_ahead[WINNER_CPU] >= 0.9 * TRIALS && cpu_ahead[WINNER_GPU] == 0);
}

/* The winners of the decided ranges, in order. */
static struct phrase winners_with(const char *model, int *attempts_at_32)
{
    setenv("CROSSOVER_FAKE", model, 1);
    struct record record = measure_config(GLOBAL "[s]\nsizes = 8..1024\n");
    struct curves curves = curves_of(&record);
    struct phrase winners = {""};
    struct range range;
    for (size_t next = 0; curve_next_range(curves.items, BEST_BACKEND, &next, &range);)
        if (is_decisive(range.winner))
            phrase_join(&winners, " ", word_at(WINNER_WORDS, (int)range.winner).text);
    *attempts_at_32 = curves.all_races[2]->attempt;
    curves_release(&curves);
    record_release(&record);
    return winners;
}

static void three_ranges_come_out_as_three(void **state)
{
    (void)state;
    int attempts_at_32 = 0;
    assert_string_equal(winners_with(NOISY " spill=160000", &attempts_at_32).text, "cpu gpu cpu");
    assert_int_equal(attempts_at_32, 1);
}

static void a_disturbed_size_is_put_right_by_fresh_workers(void **state)
{
    (void)state;
    int attempts_at_32 = 0;
    assert_string_equal(winners_with(NOISY " glitch=32", &attempts_at_32).text, "cpu gpu");
    assert_int_equal(attempts_at_32, 3);
}

static void a_disturbed_size_beside_the_crossover_does_not_become_it(void **state)
{
    (void)state;
    setenv("CROSSOVER_FAKE", "glitch=64", 1);
    struct record record = measure_config(GLOBAL "[s]\nsizes = 8..256\n");
    struct curves curves = curves_of(&record);
    struct range first;
    assert_true(curve_next_range(curves.items, BEST_BACKEND, &(size_t){0}, &first));
    assert_int_equal(first.winner, WINNER_CPU);
    assert_in_range(first.size_to, 90, 100);
    curves_release(&curves);
    record_release(&record);
}

static void a_few_calls_on_a_noisy_machine_seldom_get_a_winner(void **state)
{
    (void)state;
    for (int calls = 1; calls <= 4; calls++) {
        int winners[WINNER_UNMEASURED + 1] = {0};
        count_winners(1, phrase_of("iterations = %d\n", calls).text, winners);
        assert_true(winners[WINNER_CPU] + winners[WINNER_GPU] <= 0.05 * TRIALS);
    }
}

int main(int argc, char **argv)
{
    SERVE_IF_WORKER(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bracket_holds_the_true_crossover),
        cmocka_unit_test(equal_candidates_seldom_get_a_winner),
        cmocka_unit_test(candidates_fifteen_percent_apart_get_the_right_one),
        cmocka_unit_test(a_disturbed_size_beside_the_crossover_does_not_become_it),
        cmocka_unit_test(a_few_calls_on_a_noisy_machine_seldom_get_a_winner),
        cmocka_unit_test(three_ranges_come_out_as_three),
        cmocka_unit_test(a_disturbed_size_is_put_right_by_fresh_workers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
