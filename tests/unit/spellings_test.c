#include "support/support.h"

#include "base/memory.h"

#include <stdlib.h>

static struct phrase races_of(const struct config *config)
{
    struct phrase text = {""};
    for (size_t i = 0; i < config->sweeps[0].race_count; i++) {
        const xo_problem *problem = &config->sweeps[0].races[i].problem;
        phrase_join(&text, "; ",
                    phrase_of("%s %s %s %s", problem->op,
                              word_at(TYPE_WORDS, (int)problem->type).text, problem->variant,
                              shape_text(problem).text)
                        .text);
    }
    return text;
}

static void other_spellings_give_the_same_races_also_once_stored(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"op = matmul, mm, gemm\nshape = 8", "gemm f32 nn 8x8x8"},
        {"op = MatVec\nshape = 8", "gemv f32 n 8x8"},
        {"op = argsort\nshape = 8", "sort f32 pairs+random 8"},
        {"op = argsort\nvariant = sorted, pairs\nshape = 8",
         "sort f32 pairs+sorted 8; sort f32 pairs+random 8"},
        {"op = rfft, irfft, fft\nshape = 8", "fft f32 r2c 8; fft f32 c2r 8; fft f32 c2c 8"},
        {"op = rfft, fft\nvariant = r2c\nshape = 8", "fft f32 r2c 8"},
        {"op = fft2, fft\nsizes = 8", "fft f32 c2c 8x8; fft f32 c2c 8"},
        {"op = fft2, fftn, fft\nshape = 8x4", "fft f32 c2c 8x4"},
        {"op = rfftn\nshape = (128, 128, 128)", "fft f32 r2c 128x128x128"},
        {"op = fft\nshape = (8,), [4,100],(200,2), 6",
         "fft f32 c2c 8; fft f32 c2c 4x100; fft f32 c2c 200x2; fft f32 c2c 6"},
        {"op = fft\nshape = 64³, 10x4², 3×5², N²\nsizes = 2",
         "fft f32 c2c 64x64x64; fft f32 c2c 10x4x4; fft f32 c2c 3x5x5; fft f32 c2c 2x2"},
        {"op = fft\nshape = 64^3", "fft f32 c2c 262144"},
        {"op = fft\nshape = 128, 128, 128", "fft f32 c2c 128"},
        {"op = gemm\nshape = M=4096 N=1 K=25088", "gemm f32 nn 4096x1x25088"},
        {"op = gemm\nshape = k = 3, m=1k,n=2", "gemm f32 nn 1024x2x3"},
        {"op = dsymv, cblas_ssyrk, dtrsm_, dznrm2, cublasCscal\nshape = 8",
         "symv f64  8; syrk f32 n 8x8; trsm f64  8x8; nrm2 c64  8; scal c32  8"},
        {"op = scal, sscal, symv, syrk, solve, svd\nshape = 8",
         "scal f32  8; symv f32  8; syrk f32 n 8x8; solve f32 lu 8; svd f32 vectors 8x8"},
        {"op = dpotrf, sgetrf_, LAPACKE_dposv, gesv, cholesky\nshape = 8",
         "factor f64 cholesky 8; factor f32 lu 8; solve f64 cholesky 8; solve f32 lu 8; factor f32 "
         "cholesky 8"},
        {"op = syevd, dsyev, eigvalsh, cusolverDnDgesvdj, svdvals\nshape = 8",
         "eigh f32 vectors 8; eigh f64 vectors 8; eigh f32 values 8; svd f64 vectors 8x8; svd f32 "
         "values 8x8"},
        {"op = addmm\nshape = 8\ntype = half, fp16, bfloat16",
         "gemm f16 nn+accumulate 8x8x8; gemm bf16 nn+accumulate 8x8x8"},
        {"op = dot\nshape = 8\ntype = ComplexF64, Float32, ComplexF32, complex64",
         "dot c64  8; dot f32  8; dot c32  8"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct config config, stored;
        assert_ok(config_from(phrase_of("[s]\n%s\n", CASES[i][0]).text, &config));
        assert_string_equal(races_of(&config).text, CASES[i][1]);
        char *text = config_text(&config);
        assert_ok(config_from(text, &stored));
        assert_string_equal(races_of(&stored).text, CASES[i][1]);
        free(text);
        config_release(&config);
        config_release(&stored);
    }
}

static void what_is_refused_gets_a_hint_that_helps_and_the_true_limit(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"op = rfft\nvariant = c2c", "c2c contradicts rfft"},
        {"op = fftn\nshape = 64", "needs every length"},
        {"op = fft2\nshape = 100x8x8", "op = fft2, shape = 8x8 and batch = 100"},
        {"op = dgemm\nshape = 9×2×3×4", "op = dgemm, shape = 2x3x4 and batch = 9"},
        {"op = bmm", "op = gemm, shape = 32x32x32 and batch = 100"},
        {"op = fft\nshape = (8, 8", "test.ini:3: shape: the bracket"},
        {"op = fft\nshape = (8)8", "unexpected '8'"},
        {"op = fft\nshape = (8,,8)", "expected numbers"},
        {"op = fft\nshape = ()", "a value is missing"},
        {"op = gemm\nshape = K=8", "leaves the other lengths open"},
        {"op = gemm\nshape = M=8 M=9 K=2", "gives M twice"},
        {"op = gemm\nshape = M=8x8 K=2", "one length each"},
        {"op = gemm\nshape = M=8 Q", "one length each"},
        {"op = gemm\nbeta = 1", "the scalars are fixed"},
        {"op = gemm\ndtype = f64", "is set by type"},
        {"op = dpotrf\ntype = f32", "f32 contradicts dpotrf, which is f64"},
        {"op = dpotrf\nvariant = lu", "lu contradicts potrf"},
        {"op = zpotrf", "factor has no type c64"},
        {"op = dot\ntype = half", "dot has no type half"},
        {"op = gemm\ntype = f16\nvariant = tf32", "tf32 is for the types f32 and c32"},
        {"op = dgetrf\nshape = 100x100", "takes 1, the side of a square matrix"},
        {"op = cublasHgemm", "write gemm with the type f16"},
        {"op = eig", "only for symmetric matrices"},
        {"op = dsvd", "did you mean 'svd'"},
        {"op = eigh\nshape = 2^40", "over 2^48 elements"},
        {"op = dct", "choose from"},
        {"op = sort\ntype = i32", "choose from"},
        {"op = gemv\ndata = cpu", "choose from host, gpu, resident"},
        {"op = gemv\nthreads = 0", "from 1 to 4096"},
        {"op = gemv\nthreads = 2..5000", "from 1 to 4096"},
        {"op = gemv\nidle = 1e7s", "limit of 1000000s"},
        {"op = gemv\nbudget = 0.1ns", "at least 1ns"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct config config;
        assert_fails(config_from(phrase_of("[s]\n%s\n", CASES[i][0]).text, &config), XO_BAD_INPUT,
                     CASES[i][1]);
        config_release(&config);
    }
}

static void a_shape_that_may_mean_another_is_warned_of(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"op = fft\nshape = 64^3",
         "shape of [s]: '64^3' is read as one length of 262144; for 3 dimensions, write 64x64x64"},
        {"op = fft\nshape = 8, 8",
         "shape of [s]: commas make a list of shapes, and '8, 8' has 8 twice; did you mean 8x8?"},
        {"op = sort\nshape = 64^3", ""},
        {"op = fft\nshape = 2^3, 2^20\nbatch = N\nsizes = 8, 8", ""},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct config config;
        assert_ok(config_from(phrase_of("[s]\n%s\n", CASES[i][0]).text, &config));
        assert_string_equal(config_warning(&config).text, CASES[i][1]);
        config_release(&config);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_spellings_give_the_same_races_also_once_stored),
        cmocka_unit_test(what_is_refused_gets_a_hint_that_helps_and_the_true_limit),
        cmocka_unit_test(a_shape_that_may_mean_another_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
