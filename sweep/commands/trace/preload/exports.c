/* Every routine that is traced, under each of its names. An entry point is three instructions: it
 * puts its `struct routine` in the third floating-point argument, which no routine uses, and jumps
 * to forward.c with the stack as the caller left it. */
#include "call.h"

/* clang-format off */
#if defined(__x86_64__)
#define JUMP(routine, target) \
    "endbr64; leaq " routine "(%rip), %rax; movq %rax, %xmm2; jmp " target "\n"
#else /* "hint 34" marks a branch target */
#define JUMP(routine, target) \
    "hint 34; adrp x16, " routine "; add x16, x16, :lo12:" routine "; fmov d2, x16; b " target "\n"
#endif

/* `result` is `word`, also for none, or `real`. */
#define EXPORT(name, result, read, type, traits, form) \
    __attribute__((used)) static const struct routine routine_##name = \
        {#name, read, type, traits, form}; \
    __asm__(".pushsection .text; .p2align 2; .globl " #name "; .type " #name ", %function\n" \
            #name ": " JUMP("routine_" #name, "forward_" #result) \
            ".size " #name ", . - " #name "; .popsection");

/* The wheels of NumPy and SciPy prefix their libraries' names, and 64-bit builds add a suffix. */
#define FORTRAN(name, result, read, type, traits, form) \
    EXPORT(name##_, result, read, type, traits, form) \
    EXPORT(name##_64_, result, read, type, (traits) | IS_WIDE, form) \
    EXPORT(scipy_##name##_, result, read, type, traits, form) \
    EXPORT(scipy_##name##_64_, result, read, type, (traits) | IS_WIDE, form)
#define CBLAS(name, result, read, type, form) \
    EXPORT(cblas_##name, result, read, type, IS_BY_VALUE, form) \
    EXPORT(cblas_##name##64_, result, read, type, IS_BY_VALUE | IS_WIDE, form) \
    EXPORT(cblas_##name##_64, result, read, type, IS_BY_VALUE | IS_WIDE, form) \
    EXPORT(scipy_cblas_##name, result, read, type, IS_BY_VALUE, form) \
    EXPORT(scipy_cblas_##name##64_, result, read, type, IS_BY_VALUE | IS_WIDE, form)

#define LAPACK(name, read, type) FORTRAN(name, word, read, type, 0, 0)
#define BLAS(name, read, type) LAPACK(name, read, type) CBLAS(name, word, read, type, 0)
#define BLAS_FUNCTION(name, read, type) \
    FORTRAN(name, real, read, type, 0, 0) CBLAS(name, real, read, type, 0)
#define COMPLEX_DOT(name, type, form) \
    FORTRAN(name, real, read_dot, type, RETURNS_COMPLEX, form) \
    CBLAS(name, real, read_dot, type, form) CBLAS(name##_sub, word, read_dot, type, form)

#define REAL(family, stem, read) family(s##stem, read, XO_F32) family(d##stem, read, XO_F64)
#define COMPLEX(family, stem, read) family(c##stem, read, XO_C32) family(z##stem, read, XO_C64)
#define ALL(family, stem, read) REAL(family, stem, read) COMPLEX(family, stem, read)

ALL(BLAS, gemv, read_gemv)
ALL(BLAS, gemm, read_gemm)
ALL(BLAS, axpy, read_axpy)
ALL(BLAS, scal, read_scal)
ALL(BLAS, syrk, read_syrk)
ALL(BLAS, trsm, read_trsm)
REAL(BLAS, symv, read_symv)
REAL(BLAS_FUNCTION, dot, read_dot)
REAL(BLAS_FUNCTION, nrm2, read_nrm2)
BLAS_FUNCTION(scnrm2, read_nrm2, XO_C32)
BLAS_FUNCTION(dznrm2, read_nrm2, XO_C64)
COMPLEX_DOT(cdotu, XO_C32, 0)
COMPLEX_DOT(zdotu, XO_C64, 0)
COMPLEX_DOT(cdotc, XO_C32, APPROXIMATE_CONJUGATE)
COMPLEX_DOT(zdotc, XO_C64, APPROXIMATE_CONJUGATE)

ALL(LAPACK, getrf, read_getrf)
ALL(LAPACK, potrf, read_potrf)
ALL(LAPACK, gesv, read_gesv)
ALL(LAPACK, posv, read_posv)
ALL(LAPACK, gesdd, read_gesdd)
ALL(LAPACK, gesvd, read_gesvd)
REAL(LAPACK, syev, read_syev)       COMPLEX(LAPACK, heev, read_syev)
REAL(LAPACK, syevd, read_syevd)     COMPLEX(LAPACK, heevd, read_syevd)
REAL(LAPACK, syevr, read_syevr)     COMPLEX(LAPACK, heevr, read_syevr)

/* Timed by name. None may take more words than forward.c passes on. */
ALL(BLAS, copy, NULL)       ALL(BLAS, swap, NULL)       ALL(BLAS, gbmv, NULL)
ALL(BLAS, trmv, NULL)       ALL(BLAS, trsv, NULL)       ALL(BLAS, trmm, NULL)
ALL(BLAS, symm, NULL)       ALL(BLAS, syr2k, NULL)
REAL(BLAS, ger, NULL)       REAL(BLAS, syr, NULL)       REAL(BLAS, syr2, NULL)
REAL(BLAS, spmv, NULL)      REAL(BLAS, rot, NULL)       REAL(BLAS_FUNCTION, asum, NULL)
COMPLEX(BLAS, geru, NULL)   COMPLEX(BLAS, gerc, NULL)   COMPLEX(BLAS, hemv, NULL)
COMPLEX(BLAS, hemm, NULL)   COMPLEX(BLAS, herk, NULL)   COMPLEX(BLAS, her2k, NULL)
BLAS(csscal, NULL, XO_C32)  BLAS(zdscal, NULL, XO_C64)

ALL(LAPACK, getrs, NULL)    ALL(LAPACK, getri, NULL)    ALL(LAPACK, gecon, NULL)
ALL(LAPACK, potrs, NULL)    ALL(LAPACK, potri, NULL)    ALL(LAPACK, pocon, NULL)
ALL(LAPACK, trtrs, NULL)    ALL(LAPACK, trtri, NULL)    ALL(LAPACK, trcon, NULL)
ALL(LAPACK, sytrf, NULL)    ALL(LAPACK, sysv, NULL)     ALL(LAPACK, gbsv, NULL)
ALL(LAPACK, gtsv, NULL)     ALL(LAPACK, geqrf, NULL)    ALL(LAPACK, geqp3, NULL)
ALL(LAPACK, gels, NULL)     ALL(LAPACK, gelsd, NULL)    ALL(LAPACK, gelss, NULL)
ALL(LAPACK, gelsy, NULL)    ALL(LAPACK, geev, NULL)     ALL(LAPACK, geevx, NULL)
ALL(LAPACK, gees, NULL)     ALL(LAPACK, ggev, NULL)     ALL(LAPACK, gehrd, NULL)
REAL(LAPACK, orgqr, NULL)   COMPLEX(LAPACK, ungqr, NULL)
REAL(LAPACK, ormqr, NULL)   COMPLEX(LAPACK, unmqr, NULL)
REAL(LAPACK, syevx, NULL)   COMPLEX(LAPACK, heevx, NULL)
REAL(LAPACK, sygv, NULL)    COMPLEX(LAPACK, hegv, NULL)
REAL(LAPACK, sygvd, NULL)   COMPLEX(LAPACK, hegvd, NULL)
REAL(LAPACK, sygvx, NULL)   COMPLEX(LAPACK, hegvx, NULL)
REAL(LAPACK, sbev, NULL)    COMPLEX(LAPACK, hbev, NULL)
REAL(LAPACK, sbevd, NULL)   COMPLEX(LAPACK, hbevd, NULL)
REAL(LAPACK, sbevx, NULL)   COMPLEX(LAPACK, hbevx, NULL)
REAL(LAPACK, sytrd, NULL)   COMPLEX(LAPACK, hetrd, NULL)
REAL(LAPACK, stev, NULL)    REAL(LAPACK, stevd, NULL)   REAL(LAPACK, stevr, NULL)
REAL(LAPACK, stebz, NULL)   REAL(LAPACK, sterf, NULL)   COMPLEX(LAPACK, hetrf, NULL)
COMPLEX(LAPACK, hesv, NULL) ALL(LAPACK, stemr, NULL)    ALL(LAPACK, stein, NULL)
ALL(LAPACK, steqr, NULL)    ALL(LAPACK, sytrs, NULL)    ALL(LAPACK, gbtrf, NULL)
ALL(LAPACK, gbtrs, NULL)    ALL(LAPACK, pbsv, NULL)     ALL(LAPACK, pbtrf, NULL)
ALL(LAPACK, pbtrs, NULL)    ALL(LAPACK, ptsv, NULL)     ALL(LAPACK, gttrf, NULL)
ALL(LAPACK, gttrs, NULL)    ALL(LAPACK, gges, NULL)     ALL(LAPACK, trsyl, NULL)

#define FFTW(stem, read, form) \
    EXPORT(fftwf_##stem, word, read, XO_F32, IS_FFTW | IS_BY_VALUE, form) \
    EXPORT(fftw_##stem, word, read, XO_F64, IS_FFTW | IS_BY_VALUE, form)
/* FFTW's old Fortran interface plans through the C one, but executes by itself. */
#define EXECUTE(stem, form) \
    FFTW(stem, read_execute, form) \
    EXPORT(sfftw_##stem##_, word, read_execute, XO_F32, IS_FFTW, form) \
    EXPORT(dfftw_##stem##_, word, read_execute, XO_F64, IS_FFTW, form)
#define PLANNERS(kind, variant) \
    FFTW(plan_##kind##_1d, NULL, PLAN_1D | (variant)) \
    FFTW(plan_##kind##_2d, NULL, PLAN_2D | (variant)) \
    FFTW(plan_##kind##_3d, NULL, PLAN_3D | (variant)) \
    FFTW(plan_##kind, NULL, PLAN_RANK | (variant)) \
    FFTW(plan_many_##kind, NULL, PLAN_MANY | (variant)) \
    FFTW(plan_guru_##kind, NULL, PLAN_GURU | (variant)) \
    FFTW(plan_guru64_##kind, NULL, PLAN_GURU64 | (variant)) \
    EXECUTE(execute_##kind, NEW_ARRAYS)

PLANNERS(dft, VARIANT_C2C)
PLANNERS(dft_r2c, VARIANT_R2C)
PLANNERS(dft_c2r, VARIANT_C2R)
EXECUTE(execute, 0)
FFTW(destroy_plan, read_destroy_plan, 0)
FFTW(execute_r2r, NULL, 0)
FFTW(execute_split_dft, NULL, 0)
FFTW(execute_split_dft_r2c, NULL, 0)
FFTW(execute_split_dft_c2r, NULL, 0)
    /* clang-format on */
