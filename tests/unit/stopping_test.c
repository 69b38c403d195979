/* Which candidates of a search get another turn, and which start over with a longer warm-up. */
#include "support/support.h"

#include "engine/stopping.h"

enum { LIBRARIES, SIMD, CUBLAS, KERNEL, OPENBLAS, MKL };

static const struct sampling_limits SEARCH = {
    .budget_s = 0.2, .tie = 0.05, .is_brief = true, .is_for_fit = true};

/* After one turn. */
static struct sampling_state threads_of(int backend, double time_s)
{
    return (struct sampling_state){.side = XO_CPU,
                                   .group = backend == SIMD ? SIMD : LIBRARIES,
                                   .backend = backend,
                                   .has_threads = true,
                                   .lacks_warm_up = true,
                                   .turns = 1,
                                   .time_s = {time_s, time_s, time_s}};
}

static struct sampling_state gpu_call(int backend, double time_s)
{
    return (struct sampling_state){.side = XO_GPU,
                                   .group = backend,
                                   .backend = backend,
                                   .is_library = backend == CUBLAS,
                                   .turns = 1,
                                   .time_s = {time_s, time_s, time_s}};
}

/* For each candidate, "W" if it starts over, "+" if it goes on, and "." if it stops. */
static struct phrase next_round(struct sampling_state *states, size_t count)
{
    struct phrase round = {""};
    decide_next_round(states, (int)count, SEARCH);
    for (size_t i = 0; i < count; i++)
        phrase_add(&round, "%s", !states[i].goes_on ? "." : states[i].starts_over ? "W" : "+");
    return round;
}

static void each_library_that_may_lead_warms_up_its_fastest_thread_count(void **state)
{
    (void)state;
    struct sampling_state states[] = {threads_of(OPENBLAS, 12), threads_of(OPENBLAS, 11.5),
                                      threads_of(MKL, 10), threads_of(MKL, 20),
                                      gpu_call(CUBLAS, 9)};
    assert_string_equal(next_round(states, COUNT_OF(states)).text, "+WW.+");
}

static void another_thread_count_warms_up_once_it_beats_every_turn_of_the_first(void **state)
{
    (void)state;
    struct sampling_state states[] = {threads_of(MKL, 10), threads_of(MKL, 9.5),
                                      gpu_call(CUBLAS, 9)};
    states[0].lacks_warm_up = false;
    states[0].time_s.low = 9;
    assert_string_equal(next_round(states, COUNT_OF(states)).text, "+++");
    states[0].time_s.low = 9.8;
    assert_string_equal(next_round(states, COUNT_OF(states)).text, "+W+");
}

static void libraries_are_rivals_of_our_kernels_only_where_they_may_be_the_fastest(void **state)
{
    (void)state;
    struct sampling_state states[] = {threads_of(MKL, 8), threads_of(SIMD, 3), gpu_call(KERNEL, 8),
                                      gpu_call(CUBLAS, 30)};
    assert_string_equal(next_round(states, COUNT_OF(states)).text, "....");
    states[1] = threads_of(SIMD, 7);
    assert_string_equal(next_round(states, COUNT_OF(states)).text, "WW+.");
}

static void a_race_against_recorded_times_takes_more_than_one_turn(void **state)
{
    (void)state;
    struct sampling_state states[] = {threads_of(MKL, 8)};
    states->lacks_warm_up = false;
    assert_string_equal(next_round(states, COUNT_OF(states)).text, "+");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_library_that_may_lead_warms_up_its_fastest_thread_count),
        cmocka_unit_test(another_thread_count_warms_up_once_it_beats_every_turn_of_the_first),
        cmocka_unit_test(libraries_are_rivals_of_our_kernels_only_where_they_may_be_the_fastest),
        cmocka_unit_test(a_race_against_recorded_times_takes_more_than_one_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
