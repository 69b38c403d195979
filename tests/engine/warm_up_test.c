/* Threads that are slow for their first milliseconds, on the fake machine. */
#include "support/support.h"

#include "fakes/fake.h"

#include <stdlib.h>

/* With the data on the host, the GPU is about 1.3 times faster at this size. */
#define SWEEP "[s]\nop = gemv\nsizes = 1200\nthreads = 2\n"
#define BOTH_SIDES "backends = fake-cpu, fake-gpu\ntransfer = copy\n"

static const double STEADY_S = 1200 * 1200 * FAKE_CPU_ELEMENT_S / 2 + FAKE_FORK_S;
static const double EXACT = 1e-6;

static struct estimate threads_time_s(enum purpose purpose, const char *text)
{
    struct config config;
    struct session session;
    setenv("CROSSOVER_FAKE", "settle=0.2", 1);
    assert_ok(config_from(text, &config));
    config.sweeps->policy.purpose = purpose;
    assert_ok(
        session_open(&session, &(struct session_options){.label = "", .stop_fd = -1}, &config));
    assert_ok(session_measure(&session, &config));
    const struct estimate time_s = row_named(session.record.races, "fake-cpu", "threads=2")->time_s;
    assert_ok(session_close(&session));
    config_release(&config);
    return time_s;
}

static void assert_steady(struct estimate time_s)
{
    assert_near(time_s.value, STEADY_S, EXACT);
    /* No slow turn is among those that count. */
    assert_true(time_s.high < 1.05 * STEADY_S);
}

static void threads_are_timed_once_they_have_settled(void **state)
{
    (void)state;
    assert_steady(threads_time_s(PURPOSE_RECORD, SWEEP BOTH_SIDES "data = resident\n"));
    assert_steady(threads_time_s(PURPOSE_VERDICT, SWEEP BOTH_SIDES "data = resident\n"));
}

static void a_search_waits_for_them_where_the_gpu_is_near(void **state)
{
    (void)state;
    assert_steady(threads_time_s(PURPOSE_CROSSOVER, SWEEP BOTH_SIDES));
}

static void a_search_waits_for_them_where_it_sees_no_gpu(void **state)
{
    (void)state;
    assert_steady(threads_time_s(PURPOSE_CROSSOVER, SWEEP "backends = fake-cpu\n"));
}

static void a_search_waits_for_them_with_a_fixed_count(void **state)
{
    (void)state;
    assert_steady(threads_time_s(PURPOSE_CROSSOVER, SWEEP BOTH_SIDES "iterations = 10\n"));
}

static void a_search_does_not_wait_where_the_gpu_is_far_ahead(void **state)
{
    (void)state;
    const struct estimate time_s =
        threads_time_s(PURPOSE_CROSSOVER, SWEEP BOTH_SIDES "data = resident\n");
    assert_near(time_s.value, 1.2 * STEADY_S, EXACT);
    assert_true(time_s.low < STEADY_S);
}

static void a_shape_that_was_asked_for_always_waits(void **state)
{
    (void)state;
    assert_steady(
        threads_time_s(PURPOSE_CROSSOVER,
                       "[s]\nop = gemv\nshape = 1200\nthreads = 2\ndata = resident\n" BOTH_SIDES));
}

/* One thread takes 280 us, and two take 240 us once they have settled and 288 us before. */
static void one_thread_does_not_keep_two_from_their_warm_up(void **state)
{
    (void)state;
    const struct estimate time_s =
        threads_time_s(PURPOSE_CROSSOVER,
                       "[s]\nop = gemv\nshape = Nx1\nsizes = 280000\nthreads = 1, 2\n" BOTH_SIDES);
    assert_near(time_s.value, 240e-6, EXACT);
}

int main(int argc, char **argv)
{
    SERVE_IF_WORKER(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_are_timed_once_they_have_settled),
        cmocka_unit_test(a_search_waits_for_them_where_the_gpu_is_near),
        cmocka_unit_test(a_search_waits_for_them_where_it_sees_no_gpu),
        cmocka_unit_test(a_search_waits_for_them_with_a_fixed_count),
        cmocka_unit_test(a_search_does_not_wait_where_the_gpu_is_far_ahead),
        cmocka_unit_test(a_shape_that_was_asked_for_always_waits),
        cmocka_unit_test(one_thread_does_not_keep_two_from_their_warm_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
