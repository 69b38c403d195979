#include "checked_gemv.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <time.h>

bool has_gpu(void)
{
    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess)
        fprintf(stderr, "no GPU: %s\n", cudaGetErrorString(error));
    return error == cudaSuccess;
}

double monotonic_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

uint32_t checked_gemv_random(checked_gemv *gemv, uint32_t bound)
{
    gemv->random = gemv->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((gemv->random >> 32) * bound >> 32);
}

static void fill(checked_gemv *gemv, float *values, int count, uint32_t most)
{
    for (int i = 0; i < count; i++)
        values[i] = (float)(1 + checked_gemv_random(gemv, most));
}

xo_status checked_gemv_change_matrix(checked_gemv *gemv)
{
    float *matrix = malloc((size_t)gemv->rows * (size_t)gemv->cols * sizeof *matrix);
    if (matrix == NULL)
        return xo_fail(XO_OUT_OF_MEMORY, "no memory for a matrix");
    fill(gemv, gemv->left, gemv->rows, 3);
    fill(gemv, gemv->right, gemv->cols, 3);
    float *element = matrix;
    for (int i = 0; i < gemv->rows; i++)
        for (int j = 0, diagonal = i % gemv->cols; j < gemv->cols; j++)
            *element++ = gemv->left[i] * gemv->right[j] + (float)(j == diagonal);
    const xo_status status = xo_lowlatency_update_matrix(gemv->plan, matrix);
    free(matrix);
    return status;
}

xo_status checked_gemv_open(checked_gemv *gemv, int rows, int cols, xo_lowlatency_options options)
{
    *gemv = (checked_gemv){.rows = rows, .cols = cols, .random = (uint64_t)rows};
    gemv->left = calloc((1 + BURST_CALLS) * (size_t)(rows + cols), sizeof(float));
    if (gemv->left == NULL)
        return xo_fail(XO_OUT_OF_MEMORY, "no memory for vectors");
    gemv->right = gemv->left + rows;
    gemv->x = gemv->right + cols;
    gemv->y = gemv->x + (size_t)BURST_CALLS * (size_t)cols;
    const xo_lowlatency_gemv problem = {.rows = rows, .cols = cols};
    XO_TRY(xo_lowlatency_create_gemv(&gemv->plan, &problem, &options));
    return checked_gemv_change_matrix(gemv);
}

static xo_status check(const checked_gemv *gemv, const float *x, const float *y)
{
    int dot = 0;
    for (int j = 0; j < gemv->cols; j++)
        dot += (int)(gemv->right[j] * x[j]);
    for (int i = 0, j = 0; i < gemv->rows; i++, j = j + 1 < gemv->cols ? j + 1 : 0) {
        const float expected = gemv->left[i] * (float)dot + x[j];
        if (y[i] != expected)
            return xo_fail(XO_WRONG, "y[%d] is %.1f, not %.1f", i, y[i], expected);
    }
    return xo_ok();
}

static xo_status run_burst(checked_gemv *gemv, size_t calls, double pause_s)
{
    const size_t rows = (size_t)gemv->rows, cols = (size_t)gemv->cols;
    fill(gemv, gemv->x, (int)(calls * cols), 400);
    for (size_t i = 0; i < calls; i++) {
        if (i > 0 && pause_s > 0)
            for (const double end_s = monotonic_s() + pause_s; monotonic_s() < end_s;) {
            }
        XO_TRY(xo_lowlatency_execute(gemv->plan, gemv->x + i * cols, gemv->y + i * rows));
    }
    for (size_t i = 0; i < calls; i++)
        XO_TRY(check(gemv, gemv->x + i * cols, gemv->y + i * rows));
    return xo_ok();
}

xo_status checked_gemv_call(checked_gemv *gemv, int calls)
{
    for (; calls > 0; calls -= BURST_CALLS)
        XO_TRY(run_burst(gemv, (size_t)(calls < BURST_CALLS ? calls : BURST_CALLS), 0));
    return xo_ok();
}

xo_status checked_gemv_call_around_pause(checked_gemv *gemv, double pause_s)
{
    return run_burst(gemv, 2, pause_s);
}

void checked_gemv_close(checked_gemv *gemv)
{
    xo_lowlatency_destroy(gemv->plan);
    free(gemv->left);
}
