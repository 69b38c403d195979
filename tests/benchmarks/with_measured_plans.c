/* Preloaded, it has examples/trace/filter.c plan as the races do: with FFTW_MEASURE, and for
 * OMP_NUM_THREADS threads. */
#include <fftw3.h>
#include <omp.h>

__attribute__((constructor)) static void use_threads(void)
{
    fftwf_init_threads();
    fftwf_plan_with_nthreads(omp_get_max_threads());
}

fftwf_plan fftwf_plan_dft_r2c_1d(int n, float *in, fftwf_complex *out, unsigned flags)
{
    (void)flags;
    return fftwf_plan_dft_r2c(1, &n, in, out, FFTW_MEASURE);
}

fftwf_plan fftwf_plan_dft_c2r_1d(int n, fftwf_complex *in, float *out, unsigned flags)
{
    (void)flags;
    return fftwf_plan_dft_c2r(1, &n, in, out, FFTW_MEASURE);
}
