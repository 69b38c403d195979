/* NVIDIA's BLAS. One handle serves every candidate, as it would a program. */
#ifndef BACKENDS_CUBLAS_CUBLAS_MODULE_H
#define BACKENDS_CUBLAS_CUBLAS_MODULE_H

#include <crossover/plugin.h>

#include <cublas_v2.h>

extern const xo_backend cublas_gemv;

/* The shared handle, set to the request's stream. */
xo_status cublas_handle_for(const xo_request *request, cublasHandle_t *handle);

static inline xo_status cublas_status(cublasStatus_t status)
{
    if (status == CUBLAS_STATUS_SUCCESS)
        return xo_ok();
    return xo_fail(status == CUBLAS_STATUS_ALLOC_FAILED    ? XO_OUT_OF_MEMORY
                   : status == CUBLAS_STATUS_NOT_SUPPORTED ? XO_UNSUPPORTED
                                                           : XO_ERROR,
                   "cuBLAS: %s", cublasGetStatusString(status));
}

#endif
