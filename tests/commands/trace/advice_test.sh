#!/usr/bin/env bash
# shellcheck source=tests/commands/trace/tracing.sh
. "$(dirname "$0")/tracing.sh"

# advise HEADER ROW...: on the fake machine, where a gemv takes the CPU 1 ns an element.
advise() {
    printf '%s\n' "$@" >typed.csv
    rm -rf t
    undrawn trace --from typed.csv --out t --json --within 10min --backends fake-cpu,fake-gpu
}

answer_is() { json_is out answer,advised "$1"; }

# is_near PATH EXPECTED: within 2%.
is_near() {
    local found
    found=$(query json out "$1")
    awk -v a="$found" -v b="$2" 'BEGIN { exit !(a > 0.98 * b && a < 1.02 * b) }' ||
        fail "$1 is $found, not $2"
}

test_small_calls_stay_on_the_cpu() {
    exits 0 advise op,shape,count gemv,32x32,1000000
    answer_is stay,null
    is_near run_s 1.024
}

test_a_reused_matrix_moves_and_pays_the_one_time_costs() {
    exits 0 advise op,shape,count,reused,caller gemv,200x200,1000000,A,solve
    answer_is change,reuse
    is_near run_s 40
    # The context's start and end, and per call two copies, a kernel and the wait.
    is_near plans.id=reuse.once_s 0.42
    is_near plans.id=reuse.run_s 16.98
    json_is out plans.id=reuse.calls.0.moves,callers 'true,["solve"]'
    has t/report.html 'in solve: fake-gpu, with A resident'
}

test_the_advice_names_the_share_that_has_no_gpu_time() {
    exits 0 advise op,shape,count,reused,time_s gemv,200x200,1000000,A,40 dot,100,1000,,40
    answer_is change,reuse
    has out '50% of the run is in calls that have no time on one'
}

test_the_cpus_noise_leaves_the_run_with_the_calls_that_move() {
    CROSSOVER_FAKE=noise=0.3 exits 0 advise op,shape,count,reused gemv,2000x2000,50000,A
    answer_is change,reuse
    local end once_s call_s
    for end in low high; do
        once_s=$(query json out "plans.id=reuse.once_${end}_s")
        call_s=$(query json out "plans.id=reuse.calls.0.call_${end}_s")
        is_near "plans.id=reuse.run_${end}_s" "$(awk "BEGIN { print $once_s + 50000 * $call_s }")"
    done
}

test_too_few_calls_do_not_repay_the_start_up() {
    exits 0 advise op,shape,count,reused gemv,200x200,1000,A
    answer_is stay,null
}

test_only_the_calls_that_gain_move() {
    exits 0 advise op,shape,count,reused gemv,200x200,1000000,A gemv,32x32,10000000,A
    json_is out plans.id=reuse.calls.*.problem,moves \
        'gemv f32 n 200x200,true; gemv f32 n 32x32,false'
}

test_a_plan_starts_from_the_programs_own_time() {
    exits 0 advise op,shape,count,time_s,reused gemv,200x200,1000000,10,A
    answer_is stay,null
    is_near run_s 10
}

test_the_bound_is_never_advised() {
    exits 0 advise op,shape,count gemv,120x120,1000000
    answer_is stay,null
    has out 'Only a port that keeps its data on the GPU might gain'
}

test_time_that_cannot_be_raced_gives_no_verdict() {
    exits 0 advise op,shape,count,time_s,symbol gemv,32x32,1000000,1, ,,1,9,dgeev_
    answer_is unknown,null
    has out 'dgeev_ 90%'
}

test_each_problem_without_a_time_gets_its_own_reason() {
    exits 0 advise op,type,shape,count,time_s gemv,f64,8x8,1,4 dot,f32,8,1,3 gemv,f64,64x64,1,2 gemv,f32,8x8,1,1
    has out 'No GPU time for gemv f64 n 8x8 and 1 other: only plain f32.'
    has out 'No GPU time for dot f32 8: no backend that is allowed runs it.'
    exits 0 undrawn trace --from typed.csv --out hurried --json --within 0
    has out 'No GPU time for gemv f64 n 8x8 and 3 others: the time for racing ran out; raise --within.'
}

test_a_slow_compile_leaves_time_for_the_other_problems() {
    printf '%s\n' op,shape,count,time_s,reused gemv,64x64,1,2,A gemv,32x32,1,1,A >typed.csv
    CROSSOVER_FAKE=compile=64 exits 0 undrawn trace --from typed.csv --out t --json --backends fake-cpu,fake-gpu
    json_is out plans.id=copy.calls.*.problem 'gemv f32 n 32x32'
    json_is out plans.id=bound.calls.*.problem 'gemv f32 n 32x32'
    csv_is t/races/measurements.csv shape '64x64; 32x32' device=cpu status=ok
    has out 'No GPU time for gemv f32 n 64x64: its race was cut short'
    has out 'raise --within'
}

test_a_better_thread_count_is_advised_and_slow_calls_are_told() {
    exits 0 record -- true
    printf '%s\n' op,shape,count,time_s,backend,threads gemv,32x32,1000000,5,fake-cpu,1 >t/calls.csv
    exits 0 undrawn trace --from t --out slow --json --within 10min --backends fake-cpu,fake-gpu
    has out 'as long in the program as in its race'
    (($(nproc) > 1)) || skip 'there is one CPU'
    printf '%s\n' op,shape,count,time_s,backend,threads gemv,32x32,100000,10.05,fake-cpu,2 >t/calls.csv
    exits 0 undrawn trace --from t --out threaded --json --within 10min --backends fake-cpu,fake-gpu
    answer_is change,cpu
    json_is out plans.id=cpu.calls.0.setting threads=1
}

# advise_on_run JSON ROW...: for a program that ran, with those members in its program.json.
advise_on_run() {
    mkdir -p traced
    printf '{"name": "p", "cpu": "", "exit_code": 0, "concurrency": 1, "loaded_processes": 1,
        "calling_processes": 1, %s}' "$1" >traced/program.json
    printf '%s\n' op,shape,count,time_s,reused,symbol,approximated "${@:2}" >traced/calls.csv
    rm -rf t
    undrawn trace --from traced --out t --json --within 10min --backends fake-cpu,fake-gpu
}

test_calls_that_the_main_thread_does_not_wait_for_promise_no_gain() {
    local row=gemv,200x200,1000000,40,A,,
    exits 0 advise_on_run '"ended_by": "exit", "run_s": 50, "main_thread_s": 10' $row
    answer_is change,reuse
    lacks out 'main thread'
    exits 0 advise_on_run '"ended_by": "exit", "run_s": 50, "main_thread_s": 49' $row
    answer_is unsure,null
    is_near plans.id=reuse.run_high_s 49.42
    has out 'The main thread was busy for 49.0 s'
}

test_advice_that_rests_on_sampled_reuse_asks_for_a_check() {
    exits 0 advise op,shape,count,reused,approximated gemv,200x200,1000000,A,reuse
    has out 'as fast. First check that they are constant.'
    exits 0 advise op,shape,count,reused gemv,200x200,1000000,A
    lacks out 'First check'
}

test_a_whole_run_that_is_shorter_than_the_gpus_start_stays_whatever_its_calls() {
    local rows=('gemv,32x32,1000,0.001,,,' ',,1,0.05,,dgeev_,')
    exits 0 advise_on_run '"ended_by": "exit", "run_s": 0.06' "${rows[@]}"
    answer_is stay,null
    exits 0 advise_on_run '"ended_by": "for", "run_s": 0.06' "${rows[@]}"
    answer_is unknown,null
}

test_advice_on_a_part_of_a_run_says_so() {
    exits 0 advise_on_run '"ended_by": "exit", "run_s": 1, "left_processes": true' gemv,32x32,1000,0.001,,,
    has out 'stay on the CPU, as it is. That is for the part of the run that was traced.'
    exits 0 advise_on_run '"ended_by": "for", "run_s": 0.1'
    has out '--for ended the program before any call was seen'
}

test_a_routine_that_is_not_traced_is_told_of() {
    exits 0 advise_on_run '"ended_by": "exit", "run_s": 9' ,,1,0.001,,dscal_,inner
    has out "not traced called dscal_. The rest of its time counts as the program's own"
}

test_a_plan_that_needs_fftws_wisdom_says_so() {
    export XDG_CACHE_HOME=$PWD/cache
    printf '%s\n' op,shape,count,time_s fft,8192,1,0.002 >typed.csv
    exits 0 real trace --from typed.csv --out cold --within 10min --backends fftw
    has out "repays its planning only if the program saves FFTW's wisdom"
    printf '%s\n' op,shape,count,time_s fft,8192,1,100 >typed.csv
    exits 0 real trace --from typed.csv --out warm --within 10min --backends fftw --json
    answer_is change,cpu
    has out "That holds only if the program saves FFTW's wisdom"
}

test_a_column_major_call_is_raced_as_its_transpose() {
    exits 0 advise op,variant,shape,count gemv,t+col,30x20,1
    csv_is t/races/measurements.csv variant,shape n,20x30
}

test_a_program_without_calls_gets_a_clear_answer() {
    exits 0 record -- true
    has err 'no call to a shared BLAS, LAPACK or FFTW library was seen'
    json_is t/advice.json answer no-calls
}

test_a_trace_is_raced_later_and_its_config_runs() {
    exits 0 record -- "$programs/behaviours" reuse
    json_is t/advice.json answer unknown
    exits 0 undrawn trace --from t --out later --within 10min --backends fake-cpu,fake-gpu
    has out 'behaviours ran for'
    has out 'Plan 3, keep the reused operands on the GPU: '
    cmp t/calls.csv later/calls.csv || fail 'the calls changed'
    cp later/advice.json before.json
    exits 0 undrawn report later
    cmp before.json later/advice.json || fail 'the stored rows give other advice'
    exits 0 undrawn run t/config.ini --set backends=fake-cpu,fake-gpu --out r
    csv_is r/measurements.csv data 'host; A:resident; resident' shape=64x64
}

test_a_recorded_gpu_advises_on_a_real_program() {
    exits 0 real trace --gpu-from h100 --within 10min --out t -- "$build/examples/trace/chain" 16 50
    json_is t/advice.json answer stay
    json_is t/advice.json plans.id=copy.calls.op=gemm.backend,reused,count cublas,A,200
    has err 'GPU times come from another machine'
}

refuses() {
    exits 2 advise "${@:2}"
    has err "$1"
    [[ ! -e t ]] || fail 'it left a folder'
}

test_mistakes_in_typed_calls_are_named_with_their_line() {
    refuses 'typed.csv:3' op,shape,count gemv,8x8,1 gemw,8x8,1
    refuses 'count' op,shape gemv,8x8
    refuses 'count' op,shape,count gemv,8x8,0
    refuses 'typed.csv:2' op,shape,count gemv,8x8
    refuses 'thousands separator' op,shape,count,time_s gemv,8x8,50,000
    refuses 'expected numbers' op,shape,count gemv,NxN,1
    refuses "did you mean 'reused'" op,shape,count,resued gemv,8x8,1,A
    refuses 'y is not an input' op,shape,count,reused gemv,8x8,1,y
}

test_bad_arguments_are_refused_before_the_program_runs() {
    exits 2 fake trace touch ran
    has err 'put -- before the program'
    exits 2 fake trace --
    exits 2 fake trace --json -- touch ran
    exits 2 fake trace --for soon -- touch ran
    exits 2 fake trace --gpu-from nowhere -- touch ran
    exits 2 fake trace --backends nothing -- touch ran
    exits 2 fake trace --device 1 -- touch ran
    exits 2 fake trace --device cuda:0 --gpu-from h100 -- touch ran
    exits 3 fake trace --device cuda:7 -- touch ran
    exits 2 record -- ./missing
    has err 'missing'
    exits 0 record -- true
    exits 2 fake trace --out t -- touch ran
    [[ ! -e ran && ! -e results ]] || fail 'it went ahead'
}

run_tests
