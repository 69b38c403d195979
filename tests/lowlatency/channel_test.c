/* The host's side of the low-latency protocol, against a thread that plays the GPU. */
#include "fake_kernel.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const double deadline_s = 1;

typedef struct {
    fake_gpu gpu;
    channel link;
    void *memory;
    uint32_t next_value;
} fixture;

static void open_fixture(fixture *test, size_t values, bool persistent)
{
    *test = (fixture){.gpu.values = values, .next_value = 1};
    const channel_settings settings = {.request_bytes = values * sizeof(uint32_t),
                                       .reply_bytes = values * sizeof(uint32_t),
                                       .persistent = persistent,
                                       .idle_s = 0.01,
                                       .deadline_s = deadline_s,
                                       .peer = fake_peer(&test->gpu)};
    test->memory = aligned_alloc(128, channel_bytes(&settings));
    assert_non_null(test->memory);
    channel_open(&test->link, &settings, test->memory);
}

static void end_stall(fixture *test)
{
    test->gpu.clock_step_s = 0;
    test->gpu.has_crashed = false;
    atomic_store(&test->gpu.is_stalled, false);
}

static int set_up(void **state)
{
    *state = malloc(sizeof(fixture));
    if (*state == NULL)
        return -1;
    open_fixture(*state, FAKE_MAX_VALUES, true);
    return 0;
}

static void close_fixture(fixture *test)
{
    end_stall(test);
    assert_int_equal(channel_park(&test->link).code, XO_OK);
    fake_join(&test->gpu);
    free(test->memory);
}

static int tear_down(void **state)
{
    close_fixture(*state);
    free(*state);
    return 0;
}

/* Checks the reply if there is one. */
static xo_code call_with(fixture *test, const uint32_t in[])
{
    const size_t count = test->gpu.values;
    uint32_t out[FAKE_MAX_VALUES + 1] = {0};
    const xo_code code = channel_call(&test->link, in, out).code;
    for (size_t i = 0; i < count && code == XO_OK; i++)
        assert_int_equal(out[i], (uint32_t)fake_answer(in[i]));
    assert_int_equal(out[count], 0);
    return code;
}

/* With values never used before. */
static xo_code call(fixture *test)
{
    uint32_t in[FAKE_MAX_VALUES] = {0};
    for (size_t i = 0; i < test->gpu.values; i++)
        in[i] = test->next_value++;
    return call_with(test, in);
}

static void call_often(fixture *test, int calls)
{
    for (int i = 0; i < calls; i++)
        assert_int_equal(call(test), XO_OK);
}

static void stall(fixture *test, double clock_step_s)
{
    test->gpu.clock_step_s = clock_step_s;
    atomic_store(&test->gpu.is_stalled, true);
}

static void one_launch_serves_every_call_at_any_length(void **state)
{
    for (size_t values = 1; values <= 40; values++) {
        close_fixture(*state);
        open_fixture(*state, values, true);
        call_often(*state, 10);
        assert_int_equal(((fixture *)*state)->gpu.launches, 1);
    }
}

static void a_request_that_repeats_the_last_is_served_by_the_same_kernel(void **state)
{
    fixture *test = *state;
    const uint32_t zeros[FAKE_MAX_VALUES] = {0};
    for (int i = 0; i < 10; i++)
        assert_int_equal(call_with(test, zeros), XO_OK);
    assert_int_equal(test->gpu.launches, 1);
}

static void data_that_reads_as_a_dismissal_is_sent_again(void **state)
{
    fixture *test = *state;
    uint32_t in[FAKE_MAX_VALUES] = {0};
    call_often(test, 3);
    memcpy(&in[6], &(uint64_t){DISMISSAL ^ mask_of(test->link.tag + 1)}, WORD_BYTES);
    assert_int_equal(call_with(test, in), XO_OK);
    assert_int_equal(test->gpu.launches, 2);
}

static void a_reply_whose_word_does_not_change_is_asked_for_again(void **state)
{
    fixture *test = *state;
    uint32_t in[FAKE_MAX_VALUES] = {0};
    close_fixture(test);
    open_fixture(test, FAKE_MAX_VALUES, false);
    test->gpu.launches_block = true;
    test->gpu.clock_step_s = 0.001;
    assert_int_equal(call_with(test, in), XO_OK);
    memcpy(&in[6], &(uint64_t){mask_of(test->link.tag) ^ mask_of(test->link.tag + 1)}, WORD_BYTES);
    assert_int_equal(call_with(test, in), XO_OK);
    assert_int_equal(test->gpu.launches, 3);
}

static void a_direct_channel_launches_once_per_call(void **state)
{
    fixture *test = *state;
    close_fixture(test);
    open_fixture(test, FAKE_MAX_VALUES, false);
    call_often(test, 20);
    assert_int_equal(test->gpu.launches, 20);
}

/* Past the first call, which the fake kernel cannot tell from a dismissal. */
static void open_with_late_requests(fixture *test, size_t late_bytes)
{
    close_fixture(test);
    open_fixture(test, FAKE_MAX_VALUES, false);
    call_often(test, 1);
    test->link.settings.late_bytes = late_bytes;
    test->gpu.launches = 0;
}

static void any_part_of_a_request_may_follow_its_launch(void **state)
{
    fixture *test = *state;
    for (size_t late_bytes = 8; late_bytes < 500; late_bytes += 60) {
        open_with_late_requests(test, late_bytes);
        call_often(test, 5);
        channel_post_early(&test->link);
        call_often(test, 5);
        assert_int_equal(test->gpu.launches, 10);
        assert_int_equal(test->gpu.late_launches, 9);
    }
}

static void where_launches_block_only_one_request_is_late(void **state)
{
    fixture *test = *state;
    open_with_late_requests(test, 200);
    test->gpu.launches_block = true;
    test->gpu.clock_step_s = 0.001;
    call_often(test, 20);
    assert_int_equal(test->gpu.launches, 21);
    assert_int_equal(test->gpu.late_launches, 1);
}

static void words_that_no_kernel_read_are_not_taken_for_the_next_request(void **state)
{
    fixture *test = *state;
    open_with_late_requests(test, 200);
    test->gpu.launches_fail = true;
    assert_int_equal(call(test), XO_ERROR);
    test->gpu.launches_fail = false;
    call_often(test, 1);
    assert_int_equal(test->gpu.late_launches, 0);
}

static void a_busy_kernel_is_replaced_after_its_lifetime(void **state)
{
    fixture *test = *state;
    call_often(test, 5);
    test->gpu.now_s += 1.1 * CHANNEL_LIFETIME_S;
    call_often(test, 5);
    assert_int_equal(test->gpu.launches, 2);
}

static void launches_do_not_pile_up_behind_a_held_gpu(void **state)
{
    fixture *test = *state;
    close_fixture(test);
    open_fixture(test, FAKE_MAX_VALUES, false);
    stall(test, 0.01);
    for (int i = 0; i < 3; i++)
        assert_int_equal(call(test), XO_TIMEOUT);
    assert_int_equal(test->gpu.launches, 1);
    end_stall(test);
    call_often(test, 2);
}

static void a_kernel_keeps_serving_as_the_tag_wraps(void **state)
{
    fixture *test = *state;
    const uint32_t first_tag = test->link.tag;
    call_often(test, 1100);
    assert_true(test->link.tag < first_tag);
    assert_int_equal(test->gpu.launches, 1);
}

static void parking_works_on_every_tag_around_the_wrap(void **state)
{
    fixture *test = *state;
    for (uint32_t last_tag = UINT32_MAX - 3; last_tag != 2; last_tag++) {
        close_fixture(test);
        open_fixture(test, 1, true);
        call_often(test, (int)(last_tag - test->link.tag));
        assert_int_equal(channel_park(&test->link).code, XO_OK);
        assert_false(atomic_load(&test->gpu.is_running));
        call_often(test, 2);
        assert_int_equal(test->gpu.launches, 2);
    }
}

static void a_kernel_that_has_left_is_started_again(void **state)
{
    fixture *test = *state;
    test->gpu.script.requests = 3;
    for (int launches = 1; launches <= 4; launches++) {
        call_often(test, 3);
        fake_join(&test->gpu);
        assert_int_equal(test->gpu.launches, launches);
    }
}

static void a_request_that_arrives_as_the_kernel_leaves_is_not_lost(void **state)
{
    fixture *test = *state;
    test->gpu.script = (fake_script){.requests = 1, .drops_next = true};
    call_often(test, 10);
    assert_int_equal(test->gpu.launches, 10);
}

static void nothing_is_kept_of_a_reply_that_broke_off(void **state)
{
    fixture *test = *state;
    test->gpu.script =
        (fake_script){.requests = 1, .drops_next = true, .last_words = FAKE_MAX_VALUES / 2 - 1};
    call_often(test, 10);
    assert_int_equal(test->gpu.launches, 10);
}

static void a_kernel_that_keeps_giving_up_gets_more_time_for_one_request(void **state)
{
    fixture *test = *state;
    test->gpu.script.min_idle_ns = 70000000;
    test->gpu.launches_block = true;
    test->gpu.clock_step_s = 0.001;
    assert_int_equal(call(test), XO_OK);
    assert_int_equal(test->gpu.launches, 5); /* for 10, 10, 20, 40 and 80 ms */
    assert_false(test->gpu.port.stays);
    test->gpu.script = (fake_script){.requests = 1};
    assert_int_equal(call(test), XO_OK);
    assert_true(test->gpu.port.stays);
    assert_int_equal(test->gpu.port.idle_ns, 10000000);
}

static void a_launch_that_blocks_finds_its_request(void **state)
{
    fixture *test = *state;
    test->gpu.launches_block = true;
    test->gpu.script.requests = 1;
    call_often(test, 5);
    assert_int_equal(test->gpu.launches, 5);
}

static void a_silent_gpu_times_out_at_the_deadline_and_recovers(void **state)
{
    fixture *test = *state;
    stall(test, 0.01);
    assert_int_equal(call(test), XO_TIMEOUT);
    assert_true(test->gpu.now_s > deadline_s && test->gpu.now_s < deadline_s + 0.05);
    assert_int_equal(call(test), XO_TIMEOUT);
    assert_int_equal(channel_park(&test->link).code, XO_TIMEOUT);
    assert_int_equal(test->gpu.launches, 1);
    end_stall(test);
    call_often(test, 3);
}

static void time_for_which_the_host_was_stopped_does_not_count(void **state)
{
    fixture *test = *state;
    stall(test, 1000 * deadline_s);
    test->gpu.stalled_readings = 5;
    assert_int_equal(call(test), XO_OK);
    assert_true(test->gpu.now_s > deadline_s);
}

static void a_crash_is_reported_before_the_deadline(void **state)
{
    fixture *test = *state;
    stall(test, 0.001);
    test->gpu.has_crashed = true;
    assert_int_equal(call(test), XO_ERROR);
    assert_true(test->gpu.now_s < 0.1 * deadline_s);
}

static void a_failed_launch_is_reported_and_tried_again(void **state)
{
    fixture *test = *state;
    test->gpu.launches_fail = true;
    assert_int_equal(call(test), XO_ERROR);
    test->gpu.launches_fail = false;
    call_often(test, 3);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(one_launch_serves_every_call_at_any_length),
        TEST(a_busy_kernel_is_replaced_after_its_lifetime),
        TEST(launches_do_not_pile_up_behind_a_held_gpu),
        TEST(a_request_that_repeats_the_last_is_served_by_the_same_kernel),
        TEST(data_that_reads_as_a_dismissal_is_sent_again),
        TEST(a_reply_whose_word_does_not_change_is_asked_for_again),
        TEST(a_direct_channel_launches_once_per_call),
        TEST(any_part_of_a_request_may_follow_its_launch),
        TEST(where_launches_block_only_one_request_is_late),
        TEST(words_that_no_kernel_read_are_not_taken_for_the_next_request),
        TEST(a_kernel_keeps_serving_as_the_tag_wraps),
        TEST(parking_works_on_every_tag_around_the_wrap),
        TEST(a_kernel_that_has_left_is_started_again),
        TEST(a_request_that_arrives_as_the_kernel_leaves_is_not_lost),
        TEST(nothing_is_kept_of_a_reply_that_broke_off),
        TEST(a_kernel_that_keeps_giving_up_gets_more_time_for_one_request),
        TEST(a_launch_that_blocks_finds_its_request),
        TEST(a_silent_gpu_times_out_at_the_deadline_and_recovers),
        TEST(time_for_which_the_host_was_stopped_does_not_count),
        TEST(a_crash_is_reported_before_the_deadline),
        TEST(a_failed_launch_is_reported_and_tried_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
