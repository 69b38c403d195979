// A backend of your own for gemv: each warp takes one row, so that its reads are coalesced.
#include <crossover/operations.h>

__global__ void multiply(const float *a, const float *x, float *y, int64_t rows, int64_t cols)
{
    const int64_t row = (blockIdx.x * int64_t{blockDim.x} + threadIdx.x) / 32;
    float sum = 0;
    for (int64_t col = threadIdx.x % 32; row < rows && col < cols; col += 32)
        sum += a[row * cols + col] * x[col];
    for (int step = 16; step > 0; step /= 2)
        sum += __shfl_down_sync(~0U, sum, step);
    if (row < rows && threadIdx.x % 32 == 0)
        y[row] = sum;
}

static xo_status prepare(void *state, const xo_request *request, const xo_call *)
{
    const xo_problem *problem = &(*(xo_request *)state = *request).problem;
    if (problem->type != XO_F32 || problem->batch > 1 || strcmp(problem->variant, "n") != 0)
        return xo_fail(XO_UNSUPPORTED, "only one plain f32 matrix");
    return xo_ok();
}

static xo_status call(void *state, const xo_call *call)
{
    const xo_request *request = (const xo_request *)state;
    const int64_t rows = request->problem.dim[0], cols = request->problem.dim[1];
    float *const *at = (float *const *)call->operand;
    multiply<<<(rows + 3) / 4, 128, 0, (cudaStream_t)request->stream>>>(
        at[XO_GEMV_A], at[XO_GEMV_X], at[XO_GEMV_Y], rows, cols);
    const cudaError_t error = cudaGetLastError();
    return error ? xo_fail(XO_ERROR, "%s", cudaGetErrorString(error)) : xo_ok();
}

// clang-format off
static const xo_backend warp = {.name = "warp", .op = "gemv", .side = XO_GPU,
    .traits = XO_TAKES_GRAPH, .state_bytes = sizeof(xo_request), .prepare = prepare, .call = call};
static const xo_backend *const list[] = {&warp, nullptr};
const xo_module crossover_module = {.interface_version = XO_INTERFACE_VERSION, .backends = list};
