/* Preloaded, it sends the calls that examples/trace makes to the MKL in CROSSOVER_MKL, as linking
 * them with MKL would. It uses the names that every file of MKL has. */
#include "mkl/dfti.h"

#include <cblas.h>
#include <dlfcn.h>
#include <fftw3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void function(void);
static function *dgemv, *sgemm, *ddot, *daxpy, *create, *set_value, *commit, *forward, *backward;

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "with_mkl: %s failed\n", what);
        exit(1);
    }
}

static function *find(void *library, const char *name)
{
    function *found = NULL;
    void *symbol = dlsym(library, name);
    require(symbol != NULL, name);
    memcpy(&found, &symbol, sizeof found);
    return found;
}

__attribute__((constructor)) static void load(void)
{
    const char *file = getenv("CROSSOVER_MKL");
    void *library = dlopen(file != NULL ? file : "libmkl_rt.so", RTLD_NOW | RTLD_DEEPBIND);
    require(library != NULL, "loading MKL");
    dgemv = find(library, "dgemv_");
    sgemm = find(library, "sgemm_");
    ddot = find(library, "ddot_");
    daxpy = find(library, "daxpy_");
    create = find(library, "DftiCreateDescriptor_s_1d");
    set_value = find(library, "DftiSetValue");
    commit = find(library, "DftiCommitDescriptor");
    forward = find(library, "DftiComputeForward");
    backward = find(library, "DftiComputeBackward");
}

/* Fortran takes every argument by address. */
typedef void fortran_routine(const void *, ...);
typedef double fortran_function(const void *, ...);

void cblas_dgemv(enum CBLAS_ORDER order, enum CBLAS_TRANSPOSE trans, blasint m, blasint n,
                 double alpha, const double *a, blasint lda, const double *x, blasint incx,
                 double beta, double *y, blasint incy)
{
    require(order == CblasRowMajor && trans == CblasNoTrans, "another form of gemv");
    ((fortran_routine *)dgemv)("T", &n, &m, &alpha, a, &lda, x, &incx, &beta, y, &incy);
}

void cblas_sgemm(enum CBLAS_ORDER Order, enum CBLAS_TRANSPOSE TransA, enum CBLAS_TRANSPOSE TransB,
                 blasint M, blasint N, blasint K, float alpha, const float *A, blasint lda,
                 const float *B, blasint ldb, float beta, float *C, blasint ldc)
{
    require(Order == CblasRowMajor && TransA == CblasNoTrans && TransB == CblasNoTrans,
            "another form of gemm");
    ((fortran_routine *)sgemm)("N", "N", &N, &M, &K, &alpha, B, &ldb, A, &lda, &beta, C, &ldc);
}

double cblas_ddot(blasint n, const double *x, blasint incx, const double *y, blasint incy)
{
    return ((fortran_function *)ddot)(&n, x, &incx, y, &incy);
}

void cblas_daxpy(blasint n, double alpha, const double *x, blasint incx, double *y, blasint incy)
{
    ((fortran_routine *)daxpy)(&n, &alpha, x, &incx, y, &incy);
}

static fftwf_plan real_plan(int n)
{
    void *plan = NULL;
    dfti_set_value *set = (dfti_set_value *)set_value;
    require(((dfti_create_1d *)create)(&plan, DFTI_REAL, (long)n) == 0 &&
                set(plan, DFTI_PLACEMENT, DFTI_NOT_INPLACE) == 0 &&
                set(plan, DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_COMPLEX) == 0 &&
                ((dfti_commit *)commit)(plan) == 0,
            "planning");
    return plan;
}

fftwf_plan fftwf_plan_dft_r2c_1d(int n, float *in, fftwf_complex *out, unsigned flags)
{
    (void)in, (void)out, (void)flags;
    return real_plan(n);
}

fftwf_plan fftwf_plan_dft_c2r_1d(int n, fftwf_complex *in, float *out, unsigned flags)
{
    (void)in, (void)out, (void)flags;
    return real_plan(n);
}

void fftwf_execute_dft_r2c(fftwf_plan p, float *in, fftwf_complex *out)
{
    require(((dfti_compute *)forward)(p, in, out) == 0, "a transform");
}

void fftwf_execute_dft_c2r(fftwf_plan p, fftwf_complex *in, float *out)
{
    require(((dfti_compute *)backward)(p, in, out) == 0, "a transform");
}
