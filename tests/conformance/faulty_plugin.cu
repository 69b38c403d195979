// A gemv that writes to an address that no allocation has. That poisons the CUDA context for good,
// and must cost this backend's row alone. It needs a real GPU, and is loaded with --plugin.
#include <crossover/plugin.h>

__global__ void write_to(float *nowhere)
{
    *nowhere = 1;
}

// The launch succeeds: the error comes to whoever waits next.
static xo_status call(void *state, const xo_call *)
{
    write_to<<<1, 1, 0, *(cudaStream_t *)state>>>((float *)sizeof(float));
    return xo_ok();
}

static xo_status prepare(void *state, const xo_request *request, const xo_call *)
{
    *(cudaStream_t *)state = (cudaStream_t)request->stream;
    return xo_ok();
}

// clang-format off
static const xo_backend illegal = {.name = "illegal", .op = "gemv", .side = XO_GPU,
    .state_bytes = sizeof(cudaStream_t), .prepare = prepare, .call = call};
static const xo_backend *const list[] = {&illegal, nullptr};
const xo_module crossover_module = {.interface_version = XO_INTERFACE_VERSION, .backends = list};
