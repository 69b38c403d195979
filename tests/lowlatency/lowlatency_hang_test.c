/* On a GPU: whatever the host does, a persistent kernel neither hangs it nor loses a request. */
#include "assert_ok.h"
#include "checked_gemv.h"

#include <cuda_runtime_api.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* One block; several, with a relay; and enough to take every multiprocessor's shared memory. */
enum { SMALL = 100, MEDIUM = 500, LARGE = 4096 };

static const xo_lowlatency_options persistent = {.persistent = true};

/* This program's other role: it calls until its parent closes the socket on its standard input. */
static int run_child(void)
{
    checked_gemv gemv;
    xo_status status = checked_gemv_open(
        &gemv, MEDIUM, MEDIUM, (xo_lowlatency_options){.persistent = true, .deadline_s = 0.5});
    if (status.code == XO_OK)
        status = checked_gemv_call(&gemv, 10);
    char byte = 0;
    for (bool goes_on = status.code == XO_OK && send(STDIN_FILENO, &byte, 1, 0) == 1; goes_on;) {
        goes_on = recv(STDIN_FILENO, &byte, 1, MSG_DONTWAIT) != 0;
        status = checked_gemv_call(&gemv, 10);
        goes_on = goes_on && status.code == XO_OK;
    }
    checked_gemv_close(&gemv);
    fputs(status.message, stderr);
    return status.code == XO_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

typedef struct {
    pid_t id;
    int socket;
} child;

/* Returns once the child's kernel is running. */
static child start_child(void)
{
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    char *arguments[] = {"lowlatency_hang_test", "child", NULL};
    child started = {.socket = ends[0]};
    assert_int_equal(posix_spawn(&started.id, "/proc/self/exe", &actions, NULL, arguments, environ),
                     0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char byte;
    assert_int_equal(recv(started.socket, &byte, 1, 0), 1);
    return started;
}

static int finish_child(child running)
{
    int status = -1;
    close(running.socket);
    assert_int_equal(waitpid(running.id, &status, 0), running.id);
    return status;
}

static void assert_gpu_serves(int size, int calls)
{
    checked_gemv gemv;
    assert_ok(checked_gemv_open(&gemv, size, size, persistent));
    assert_ok(checked_gemv_call(&gemv, calls));
    checked_gemv_close(&gemv);
}

static void a_kernel_stays_for_its_idle_limit_and_then_leaves(void **state)
{
    (void)state;
    const double idle_s = 0.2;
    checked_gemv gemv;
    assert_ok(checked_gemv_open(&gemv, MEDIUM, MEDIUM,
                                (xo_lowlatency_options){.persistent = true, .idle_s = idle_s}));
    const double start_s = monotonic_s();
    assert_ok(checked_gemv_call(&gemv, 1));
    assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
    const double held_s = monotonic_s() - start_s;
    assert_true(held_s > 0.9 * idle_s && held_s < 10 * idle_s);
    assert_ok(checked_gemv_call(&gemv, 10));
    checked_gemv_close(&gemv);
}

static void parking_does_not_wait_for_the_idle_limit(void **state)
{
    (void)state;
    const xo_lowlatency_options options = {.persistent = true, .idle_s = 1, .deadline_s = 0.5};
    checked_gemv gemv;
    assert_ok(checked_gemv_open(&gemv, MEDIUM, MEDIUM, options));
    for (int i = 0; i < 500; i++) {
        assert_ok(checked_gemv_call(&gemv, 1));
        assert_ok(xo_lowlatency_park(gemv.plan));
    }
    checked_gemv_close(&gemv);
}

static void no_request_is_lost_around_the_idle_limit(void **state)
{
    (void)state;
    const xo_lowlatency_options options = {.persistent = true, .idle_s = 100e-6};
    for (int size = SMALL; size <= MEDIUM; size += MEDIUM - SMALL) {
        checked_gemv gemv;
        assert_ok(checked_gemv_open(&gemv, size, size, options));
        for (int step = -1000; step < 1000; step++)
            assert_ok(checked_gemv_call_around_pause(&gemv, options.idle_s + step * 10e-9));
        checked_gemv_close(&gemv);
    }
}

/* Every plan's sequence number wraps after its first thousand calls. */
static void calls_go_on_as_the_sequence_number_wraps(void **state)
{
    (void)state;
    assert_gpu_serves(SMALL, 3000);
    assert_gpu_serves(MEDIUM, 3000);
}

static void two_plans_take_turns_whether_or_not_both_fit(void **state)
{
    (void)state;
    for (int size = MEDIUM; size <= LARGE; size += LARGE - MEDIUM) {
        checked_gemv plans[2];
        for (int i = 0; i < 2; i++)
            assert_ok(checked_gemv_open(&plans[i], size - i, size, persistent));
        for (int turn = 0; turn < 20; turn++)
            assert_ok(checked_gemv_call(&plans[turn % 2], 3));
        for (int i = 0; i < 2; i++)
            checked_gemv_close(&plans[i]);
    }
}

static void a_call_to_a_gpu_that_is_held_times_out_and_the_next_succeeds(void **state)
{
    (void)state;
    checked_gemv holder, waiter;
    assert_ok(checked_gemv_open(&holder, LARGE, LARGE,
                                (xo_lowlatency_options){.persistent = true, .idle_s = 1}));
    assert_ok(checked_gemv_open(
        &waiter, LARGE, LARGE,
        (xo_lowlatency_options){.persistent = true, .idle_s = 0.5, .deadline_s = 0.1}));
    assert_ok(checked_gemv_call(&holder, 1));
    assert_int_equal(checked_gemv_call(&waiter, 1).code, XO_TIMEOUT);
    assert_ok(xo_lowlatency_park(holder.plan));
    assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
    assert_ok(checked_gemv_call(&waiter, 10));
    checked_gemv_close(&waiter);
    checked_gemv_close(&holder);
}

static void other_cuda_calls_can_come_in_between(void **state)
{
    (void)state;
    checked_gemv gemv;
    assert_ok(checked_gemv_open(&gemv, MEDIUM, MEDIUM, persistent));
    for (int round = 1; round <= 5; round++) {
        void *memory;
        char byte = 0;
        assert_ok(checked_gemv_call(&gemv, 2));
        assert_int_equal(cudaMalloc(&memory, 1 << 20), cudaSuccess);
        assert_ok(checked_gemv_call(&gemv, 2));
        assert_int_equal(cudaMemset(memory, round, 1 << 20), cudaSuccess);
        assert_int_equal(cudaMemcpy(&byte, memory, 1, cudaMemcpyDeviceToHost), cudaSuccess);
        assert_int_equal(byte, round);
        assert_ok(checked_gemv_call(&gemv, 2));
        assert_int_equal(cudaFree(memory), cudaSuccess);
        assert_ok(checked_gemv_call(&gemv, 2));
        assert_gpu_serves(8 << round, 2); /* which loads a kernel not used before */
    }
    checked_gemv_close(&gemv);
}

static void a_stopped_host_frees_the_gpu_and_carries_on_later(void **state)
{
    (void)state;
    const child running = start_child();
    assert_int_equal(kill(running.id, SIGSTOP), 0);
    usleep(700 * 1000); /* longer than its deadline */
    assert_gpu_serves(LARGE, 10);
    assert_int_equal(kill(running.id, SIGCONT), 0);
    assert_int_equal(finish_child(running), 0);
}

static void a_killed_host_frees_the_gpu(void **state)
{
    (void)state;
    const child running = start_child();
    assert_int_equal(kill(running.id, SIGKILL), 0);
    assert_true(WIFSIGNALED(finish_child(running)));
    assert_gpu_serves(LARGE, 10);
}

static void calls_succeed_when_launches_block(void **state)
{
    (void)state;
    setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
    const child running = start_child();
    unsetenv("CUDA_LAUNCH_BLOCKING");
    assert_int_equal(finish_child(running), 0);
}

int main(int count, char **arguments)
{
    if (!has_gpu())
        return EXIT_NO_GPU;
    if (count == 2 && strcmp(arguments[1], "child") == 0)
        return run_child();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_stays_for_its_idle_limit_and_then_leaves),
        cmocka_unit_test(parking_does_not_wait_for_the_idle_limit),
        cmocka_unit_test(no_request_is_lost_around_the_idle_limit),
        cmocka_unit_test(calls_go_on_as_the_sequence_number_wraps),
        cmocka_unit_test(two_plans_take_turns_whether_or_not_both_fit),
        cmocka_unit_test(a_call_to_a_gpu_that_is_held_times_out_and_the_next_succeeds),
        cmocka_unit_test(other_cuda_calls_can_come_in_between),
        cmocka_unit_test(a_stopped_host_frees_the_gpu_and_carries_on_later),
        cmocka_unit_test(a_killed_host_frees_the_gpu),
        cmocka_unit_test(calls_succeed_when_launches_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
