#!/usr/bin/env bash
# shellcheck source=tests/commands/trace/tracing.sh
. "$(dirname "$0")/tracing.sh"
sources=$source_root/tests/commands/trace/programs

record_unchanged() {
    "$@" >plain
    [[ -s plain ]] || fail 'the program printed nothing'
    exits 0 record -- "$@"
    cmp plain out || fail 'tracing changed the results'
}

# rows_are COLUMNS [FILTER]...: the rows on stdin, in any order.
rows_are() {
    diff <(sort) <(query csv t/calls.csv "$@" | sort) || fail 'the calls differ (<: expected)'
}

# Sets `python`. CROSSOVER_TEST_PYTHON names another than Debian's, such as one with the wheels.
needs_module() {
    python=${CROSSOVER_TEST_PYTHON:-/usr/bin/python3}
    "$python" -c "import $1" 2>/dev/null || skip "$python has no $1"
}

test_blas_calls_from_c_are_exact() {
    record_unchanged "$programs/known_calls" blas
    rows_are symbol,op,type,variant,shape,count <<'END'
cblas_sgemv,gemv,f32,n,30x20,7
cblas_dgemv,gemv,f64,t+col+accumulate,12x9,1
cblas_zgemm,gemm,c64,nt,4x5x6,1
dgemm_,gemm,f64,tn+col+accumulate,7x8x9,1
cblas_sdot,dot,f32,,101,1
cblas_dnrm2,nrm2,f64,,102,1
zdotc_,dot,c64,,103,1
cblas_cdotu_sub,dot,c32,,104,1
cblas_daxpy,axpy,f64,,105,1
cblas_dscal,scal,f64,,106,1
cblas_dsymv,symv,f64,,11,1
cblas_dsyrk,syrk,f64,n,13x5,1
cblas_dtrsm,trsm,f64,,14x3,1
cblas_drot,,,,,1
cblas_dgemv,,,,,1
END
    calls_are approximated strides+padding shape=12x9
    calls_are backend,threads openblas,1
}

test_lapack_calls_count_once_and_workspace_queries_do_not() {
    record_unchanged "$programs/known_calls" lapack
    rows_are symbol,op,variant,shape,count <<'END'
dgesv_,solve,lu,40x3,1
dpotrf_,factor,cholesky,40,1
dsyevd_,eigh,vectors,40,1
dgesdd_,svd,values,40x30,1
dgeqrf_,,,,2
END
}

test_ffts_of_every_planner_are_exact() {
    record_unchanged "$programs/known_calls" fftw
    rows_are type,variant,shape,batch,count op=fft <<'END'
f64,c2c,64,1,5
f64,c2c+inverse+inplace,4x5x6,1,1
f64,c2c,32,10,2
f64,c2c,16,3,3
f64,c2r,48,1,1
f32,r2c,8x12,1,6
END
    calls_are shape 16 approximated~strides
    calls_are count 4 op= symbol=fftw_execute
    calls_are symbol,count fftw_plan_dft_1d,1 symbol~_1d
}

test_a_caller_is_named_by_function_and_line() {
    needs_program addr2line
    exits 0 record -- "$programs/known_calls" blas
    local line
    line=$(grep -n cblas_sgemv "$sources/known_calls.c" | cut -d: -f1)
    calls_are caller "call_blas (known_calls.c:$line)" symbol=cblas_sgemv
}

test_fortran_calls_are_exact() {
    command -v gfortran >/dev/null || skip 'there is no gfortran'
    gfortran -o program "$sources/known_calls.f90" -lopenblas -lfftw3
    record_unchanged ./program
    rows_are symbol,type,variant,shape,count shape~ op~t <<'END'
ddot_,f64,,600,1
zdotu_,c64,,64,1
cdotu_,c32,,5,1
dfftw_execute_dft_,f64,c2c,4x16,1
dfftw_execute_,f64,c2c,4x16,1
END
    rows_are op,variant,shape,count op~e <<'END'
gemm,nn+col,20x10x30,3
gemv,t+col,20x10,1
eigh,vectors,10,1
END
}

# The problems, but for those that the library computes as it is imported.
problems_are() {
    diff <(sort) <(query csv t/calls.csv op,type,variant,shape,count | grep -v '^,\|^dot,f32,,2,' | sort) ||
        fail 'the calls differ (<: expected)'
}

test_numpy_calls_are_exact() {
    needs_module numpy
    record_unchanged "$python" "$sources/numpy_calls.py"
    problems_are <<'END'
gemm,f64,nn,60x40x50,3
gemm,f32,nn,60x40x50,1
gemv,f64,t+col,50x60,5
dot,f64,,50,1
dot,c64,,50,1
syrk,f64,t,60x50,1
solve,f64,lu,70,1
eigh,f64,vectors,70,1
svd,f64,values,60x50,1
END
    csv_count t/calls.csv 2 symbol~dgeev
}

test_scipy_calls_are_exact() {
    needs_module scipy
    record_unchanged "$python" "$sources/scipy_calls.py"
    problems_are <<'END'
gemm,f64,nn+col,60x40x50,4
dot,c64,,50,1
factor,f64,lu,70,1
factor,f64,cholesky,70,1
eigh,f64,vectors,70,1
svd,f64,vectors,60x50,1
END
    local routine
    for routine in zhegvx dstebz dstein dsbevd dgges; do
        has t/calls.csv "${routine}_"
    done
    lacks t/calls.csv inner
}

test_octave_calls_are_exact() {
    command -v octave-cli >/dev/null || skip 'there is no Octave'
    record_unchanged octave-cli --norc --no-history "$sources/octave_calls.m"
    problems_are <<'END'
gemm,f64,nn+col,60x40x50,3
gemv,f64,n+col,60x50,5
syrk,f64,t,1x50,1
factor,f64,lu,70,1
fft,f64,c2c,60,2
fft,f64,r2c,40x50,1
END
}

test_each_extension_keeps_its_own_library() {
    record_unchanged "$programs/load_extensions" "$programs"/libextension_{1,2}.so
    has out '14 28'
    rows_are library,op,shape,count <<'END'
libprivate_blas_1.so,dot,3,1
libprivate_blas_2.so,dot,3,1
END
}

test_only_an_operand_that_stays_the_same_is_reused() {
    exits 0 behaves reuse
    rows_are shape,reused <<'END'
64x64,A
63x64,
62x64,
8x64,A
END
}

test_reuse_that_few_comparisons_show_is_marked() {
    exits 0 behaves brief-reuse
    calls_are reused,approximated A,reuse
    has err 'check that the operand is constant'
}

main_thread_s_is() {
    awk -v s="$(query json t/program.json main_thread_s)" "BEGIN { exit !(s $1) }" ||
        fail "main_thread_s is not $1"
}

test_the_main_threads_own_time_leaves_out_its_calls() {
    exits 0 behaves meanwhile
    main_thread_s_is '> 0.25'
    exits 0 behaves calling
    main_thread_s_is '< 0.25'
}

test_a_million_shapes_keep_every_call_in_bounded_rows() {
    exits 0 behaves shapes
    [[ $(awk -F, 'NR > 1 { sum += $6 } END { print sum }' t/calls.csv) == 1000000 ]] ||
        fail 'calls were lost'
    (($(wc -l <t/calls.csv) < 65536)) || fail 'the rows are not bounded'
    (($(grep -c '^\[' t/config.ini) <= 24)) || fail 'the shapes were not grouped'
    has err 'one shape stands for those near it'
}

run_tests
