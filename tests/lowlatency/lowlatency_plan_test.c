/* On a GPU: what the library's interface promises, beyond the results that the conformance suite
 * checks through the backends. */
#include "assert_ok.h"
#include "checked_gemv.h"

#include <cuda_runtime_api.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { FFT_POINTS = 4096, FFT_FLOATS = 2 * FFT_POINTS };

/* The shapes reach x in the arguments, in shared memory and through the relay, and a matrix in
 * registers, in shared memory and in GPU memory. */
static void calls_use_the_latest_matrix(void **state)
{
    (void)state;
    const int shapes[][2] = {{1, 1}, {100, 100}, {301, 257}, {7, 4093}, {70001, 3}, {3001, 4096}};
    for (size_t i = 0; i < 2 * sizeof shapes / sizeof *shapes; i++) {
        checked_gemv gemv;
        assert_ok(checked_gemv_open(&gemv, shapes[i / 2][0], shapes[i / 2][1],
                                    (xo_lowlatency_options){.persistent = i % 2 == 1}));
        assert_ok(checked_gemv_call(&gemv, 3));
        assert_ok(checked_gemv_change_matrix(&gemv));
        assert_ok(checked_gemv_call(&gemv, 3));
        checked_gemv_close(&gemv);
    }
}

static void a_matrix_can_come_from_gpu_memory_and_x_can_hold_infinities(void **state)
{
    (void)state;
    const double matrix[] = {1, 2, 3, 4, 5, -6};
    const xo_lowlatency_gemv gemv = {.rows = 2, .cols = 3, .transposed = true, .is_double = true};
    void *on_gpu;
    xo_lowlatency *plan;
    double y[3];
    assert_int_equal(cudaMalloc(&on_gpu, sizeof matrix), cudaSuccess);
    assert_int_equal(cudaMemcpy(on_gpu, matrix, sizeof matrix, cudaMemcpyDefault), cudaSuccess);
    assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
    assert_ok(xo_lowlatency_create_gemv(&plan, &gemv, NULL));
    assert_ok(xo_lowlatency_update_matrix(plan, on_gpu));
    assert_ok(xo_lowlatency_execute(plan, (double[]){1, INFINITY}, y));
    assert_memory_equal(y, ((double[]){INFINITY, INFINITY, -INFINITY}), sizeof y);
    assert_ok(xo_lowlatency_execute(plan, (double[]){1, 10}, y));
    assert_memory_equal(y, ((double[]){41, 52, -57}), sizeof y);
    xo_lowlatency_destroy(plan);
    assert_int_equal(cudaFree(on_gpu), cudaSuccess);
}

static void assert_transforms_impulse(xo_lowlatency *plan, float *in, float *out, size_t at)
{
    memset(in, 0, FFT_FLOATS * sizeof *in);
    in[2 * at] = 1;
    assert_ok(xo_lowlatency_execute(plan, in, out));
    /* Backwards, so that what is written last is read first. */
    for (size_t k = FFT_POINTS; k-- > 0;) {
        const double angle = -2 * M_PI * (double)(k * at % FFT_POINTS) / FFT_POINTS;
        assert_true(hypot(out[2 * k] - cos(angle), out[2 * k + 1] - sin(angle)) < 1e-5);
    }
}

static void an_fft_takes_other_vectors_of_any_kind_on_each_call(void **state)
{
    (void)state;
    float *pageable = malloc(sizeof(float) * FFT_FLOATS);
    void *memory;
    assert_int_equal(cudaMallocHost(&memory, sizeof(float) * 4 * FFT_FLOATS), cudaSuccess);
    float *pinned = memory;
    float *const vectors[] = {pageable, pinned, pinned + FFT_FLOATS,
                              pinned + FFT_FLOATS + FFT_FLOATS + 1 /* misaligned */};
    xo_lowlatency *plan;
    assert_ok(xo_lowlatency_create_fft(&plan, &(xo_lowlatency_fft){FFT_POINTS, 1, false}, NULL));
    for (size_t call = 0; call < 48; call++) {
        const size_t in = call / 3 % 4, out = call / 12;
        if (in != out)
            assert_transforms_impulse(plan, vectors[in], vectors[out], call);
    }
    xo_lowlatency_destroy(plan);
    assert_int_equal(cudaFreeHost(memory), cudaSuccess);
    free(pageable);
}

/* Pages that were given back fault as they are read, so the kernel comes before its input. */
static void an_fft_waits_for_an_input_that_is_slow_to_send(void **state)
{
    (void)state;
    enum { BATCH = 4, BYTES = sizeof(float) * FFT_FLOATS * BATCH };
    static float out[FFT_FLOATS * BATCH];
    float *in = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    xo_lowlatency *plan;
    assert_true(in != MAP_FAILED);
    assert_ok(
        xo_lowlatency_create_fft(&plan, &(xo_lowlatency_fft){FFT_POINTS, BATCH, false}, NULL));
    for (size_t call = 1; call <= 1200; call++) { /* past the wrap of the tag */
        const size_t member = call % BATCH;
        assert_int_equal(madvise(in, BYTES, MADV_DONTNEED), 0);
        in[member * FFT_FLOATS] = (float)call;
        assert_ok(xo_lowlatency_execute(plan, in, out));
        for (size_t i = 0; i < BYTES / sizeof *out; i++)
            assert_true(fabsf(out[i] - (i / FFT_FLOATS == member && i % 2 == 0 ? (float)call : 0)) <
                        0.01F);
    }
    xo_lowlatency_destroy(plan);
    assert_int_equal(munmap(in, BYTES), 0);
}

/* The spectrum of a delay, so that each result is its input rotated. */
static void a_convolution_uses_the_latest_spectrum_and_can_work_in_place(void **state)
{
    (void)state;
    static float spectrum[FFT_FLOATS];
    void *memory;
    assert_int_equal(cudaMallocHost(&memory, sizeof spectrum), cudaSuccess);
    float *signal = memory;
    xo_lowlatency *plan;
    assert_ok(
        xo_lowlatency_create_convolution(&plan, &(xo_lowlatency_fft){FFT_POINTS, 1, false}, NULL));
    assert_int_equal(xo_lowlatency_execute(plan, signal, signal).code, XO_BAD_INPUT);
    for (size_t delay = 1; delay <= 3; delay++) {
        for (size_t k = 0; k < FFT_POINTS; k++) {
            const double angle = -2 * M_PI * (double)(k * delay) / FFT_POINTS;
            spectrum[2 * k] = (float)(cos(angle) / FFT_POINTS);
            spectrum[2 * k + 1] = (float)(sin(angle) / FFT_POINTS);
        }
        for (size_t i = 0; i < FFT_FLOATS; i++)
            signal[i] = (float)(i % 101);
        assert_ok(xo_lowlatency_update_spectrum(plan, spectrum));
        assert_ok(xo_lowlatency_execute(plan, signal, signal));
        for (size_t i = 0; i < FFT_FLOATS; i++)
            assert_true(fabsf(signal[(i + 2 * delay) % FFT_FLOATS] - (float)(i % 101)) < 0.01F);
    }
    xo_lowlatency_destroy(plan);
    assert_int_equal(cudaFreeHost(memory), cudaSuccess);
}

static void only_a_persistent_plan_has_an_idle_limit(void **state)
{
    (void)state;
    for (int persistent = 0; persistent <= 1; persistent++) {
        xo_lowlatency *plan;
        assert_ok(xo_lowlatency_create_round_trip(
            &plan, &(xo_lowlatency_options){.persistent = persistent == 1}));
        assert_ok(xo_lowlatency_execute(plan, NULL, NULL));
        const xo_lowlatency_price price = xo_lowlatency_price_of(plan);
        assert_int_equal(price.multiprocessors, 1);
        assert_true(persistent ? price.idle_s > 1e-3 : price.idle_s == 0);
        assert_int_equal(xo_lowlatency_update_matrix(plan, &price).code, XO_BAD_INPUT);
        xo_lowlatency_destroy(plan);
    }
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    const xo_lowlatency_gemv gemv = {.rows = 1, .cols = 1};
    const xo_lowlatency_gemv too_large = {.rows = 1 << 22, .cols = 1 << 22};
    const xo_lowlatency_options refused[] = {{.idle_s = 60}, {.idle_s = NAN}, {.deadline_s = -1}};
    xo_lowlatency *plan;
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_int_equal(xo_lowlatency_create_gemv(&plan, &gemv, &refused[i]).code, XO_BAD_INPUT);
    assert_int_equal(xo_lowlatency_create_gemv(&plan, &(xo_lowlatency_gemv){0}, NULL).code,
                     XO_BAD_INPUT);
    assert_int_equal(xo_lowlatency_create_gemv(&plan, &too_large, NULL).code, XO_OUT_OF_MEMORY);
    assert_int_equal(
        xo_lowlatency_create_fft(&plan, &(xo_lowlatency_fft){100, 1, false}, NULL).code,
        XO_UNSUPPORTED);
    assert_null(plan);

    float x = 1, y;
    assert_ok(xo_lowlatency_create_gemv(&plan, &gemv, NULL));
    assert_int_equal(xo_lowlatency_execute(plan, &x, &y).code, XO_BAD_INPUT); /* no matrix yet */
    assert_ok(xo_lowlatency_update_matrix(plan, &x));
    assert_int_equal(xo_lowlatency_execute(plan, NULL, &y).code, XO_BAD_INPUT);
    xo_lowlatency_destroy(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_use_the_latest_matrix),
        cmocka_unit_test(a_matrix_can_come_from_gpu_memory_and_x_can_hold_infinities),
        cmocka_unit_test(an_fft_takes_other_vectors_of_any_kind_on_each_call),
        cmocka_unit_test(an_fft_waits_for_an_input_that_is_slow_to_send),
        cmocka_unit_test(a_convolution_uses_the_latest_spectrum_and_can_work_in_place),
        cmocka_unit_test(only_a_persistent_plan_has_an_idle_limit),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return has_gpu() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_NO_GPU;
}
