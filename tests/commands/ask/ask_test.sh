#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/../../cli/common.sh"

ask() { fake ask "$@" --threads 1 --backends fake-cpu,fake-gpu,fake-direct; }
answer_is() { json_is out "answers.0.$1" "$2"; }

# The one case that reads the screen.
test_the_screen_has_the_verdict_its_causes_and_what_would_change_it() {
    exits 0 ask gemv 100x100 --launch stream --transfer copy --within 10min
    has out 'The CPU wins by 2.32× (2.22 to 2.42): fake-cpu 10.0 µs, fake-gpu 23.2 µs.'
    has out 'moving A and x to the GPU and y back (pageable host memory)'
    has out 'fake-gpu: 23.2 µs = upload 10.0 µs + launch and wait 7.00 µs + compute 3.10 µs + download 3.04 µs'
    has out "% of the link's"
    has out 'Break-even: never'
    has out 'keep A resident GPU by 3.2'
    has out 'data on the host GPU from 181 ±'
    has out 'matrix resident GPU from 55 ±'
    exits 0 ask gemv 400x400 --data A:resident --within 0
    has out 'keeps a core spinning'
    has out 'after 1931 calls'
    has out 'Not tried, for lack of time (see --within)'
}

test_a_cpu_win_has_its_causes_and_what_would_change_it() {
    exits 0 ask gemv 100x100 --launch stream --transfer copy --within 10min --json
    answer_is verdict.winner,speedup,break_even_calls cpu,0.431406,null
    answer_is verdict.speedup_low,speedup_high 0.413486,0.450103
    answer_is candidates.backend=fake-gpu.upload_s,launch_s,compute_s,download_s \
        1.004e-05,7e-06,3.1e-06,3.04e-06
    answer_is candidates.backend=fake-gpu.limit.of link
    answer_is what_if.changes_winner=true.id 'reuse; data; data+calls; size; batch'
    answer_is what_if.changes_winner=false.id 'memory; calls; launch'
    answer_is what_if.id=reuse.verdict.winner,speedup gpu,3.22581
    answer_is what_if.id=memory.verdict.winner,speedup cpu,0.497018
    answer_is what_if.id=size.verdict.winner gpu
    json_is out thresholds.backend=best.data,winner_above 'host,gpu; A:resident,gpu'
    answer_is what_if.id=batch.question.batch 4
}

test_a_gpu_win_has_its_break_even_and_its_price() {
    exits 0 ask gemv 400x400 --data A:resident --within 10min --json
    answer_is verdict.winner,speedup,break_even_calls gpu,34.7826,1931
    answer_is verdict.gpu.backend fake-direct
    answer_is candidates.backend=fake-direct.note 'keeps a core spinning'
    answer_is what_if.id=size.verdict.winner cpu
}

test_what_there_was_no_time_for_is_named() {
    exits 0 ask gemv 100x100 --within 0 --json
    answer_is what_if.id=reuse.not_tried.why time
    answer_is what_if.verdict~winner.id ''
}

test_the_json_and_the_run_folder_have_the_same_answer() {
    exits 0 ask gemv 100x100 --data A:resident --json --out a --within 10min
    answer_is verdict.backend,winner,speedup best,gpu,3.22581
    csv_is a/speedup.csv winner,speedup gpu,3.22581 sweep=ask backend=best
    answer_is what_if.id=data.changes_winner true
    csv_is a/measurements.csv data host 'sweep=what if: data'
}

test_a_swept_question_gives_its_crossover() {
    exits 0 ask gemv NxN --sizes 32..256 --data resident
    tells_crossover out
    exits 0 ask gemv NxN --sizes 32..256 --data resident --json
    json_is out crossovers.backend=fake-gpu.winner 'cpu; tie; gpu'
    json_is out thresholds.backend=fake-gpu.winner_above gpu
}

test_plain_calls_come_first_then_tuned_then_the_crossover() {
    exits 0 real ask gemv 100x100 --gpu-from h100 --within 10min --backends openblas,cublas,persistent
    [[ $(grep -oE '^(With plain library calls|Tuned on both sides|The crossover)' out | paste -sd,) == \
        'With plain library calls,Tuned on both sides,The crossover' ]] || fail 'another order'
}

test_a_verdict_that_the_crossover_contradicts_is_pointed_out() {
    local question=(gemv 40x41 --data resident --threads 1 --backends 'fake-cpu,fake-gpu' --within 10min)
    exits 0 undrawn run c.ini --out far --set refine=no --set sides=gpu --set shape=NxN,40x41 --set sizes=4..1024
    exits 0 fake ask "${question[@]}" --gpu-from far
    lacks out 'favour the other side'
    # time_s and its interval: the GPU wins this shape alone.
    awk -F, -v OFS=, '$5 == "40x41" { $27 = $28 = $29 = 1e-7 } 1' far/measurements.csv >edited
    mv edited far/measurements.csv
    exits 0 fake ask "${question[@]}" --gpu-from far
    has out 'favour the other side'
}

test_a_search_that_ends_below_the_size_does_not_contradict_it() {
    exits 0 undrawn run c.ini --out far --set refine=no --set sides=gpu --set shape=NxN,4000x4001 --set sizes=4..64
    exits 0 fake ask gemv 4000x4001 --data resident --threads 1 --backends fake-cpu,fake-gpu --within 10min \
        --gpu-from far
    has out 'GPU wins'
    has out 'all data resident CPU at'
    lacks out 'favour the other side'
}

record_sizes() { exits 0 undrawn run c.ini --out far --set refine=no --set sides=gpu --set "sizes=$1"; }

ask_recorded() {
    exits 0 fake ask gemv "$@" --data resident --threads 1 --backends fake-cpu,fake-gpu --within 10min \
        --gpu-from far
}

# The search steps from 64 to 256, which is not recorded.
test_a_search_that_steps_past_the_end_of_a_recording_adds_the_asked_size() {
    record_sizes 4,16,64,100
    ask_recorded 80x80
    has out 'all data resident (GPU estimated) CPU at 16 to 80'
}

test_a_search_prefers_recorded_sizes_to_estimates() {
    record_sizes 24,72
    ask_recorded 24x24
    has out 'all data resident CPU at 24 to 72'
}

test_a_recordings_process_numbers_are_not_taken_for_this_runs() {
    record_sizes 16,64
    awk -F, -v OFS=, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "process") at = i } NR > 1 { $at = 7 } 1' \
        far/measurements.csv >edited
    mv edited far/measurements.csv
    ask_recorded 16x16 --out r
    csv_is r/measurements.csv size,process '16,1; 64,1' sweep=crossover backend=fake-cpu
}

# The search's own races have no phases.
test_a_search_does_not_race_the_asked_problem_again() {
    exits 0 ask gemv 64x64 --data resident --launch stream --within 10min --out r
    csv_is r/measurements.csv sweep 'ask; crossover' shape=64x64 backend=fake-gpu 'compute_s~e-'
    csv_count r/measurements.csv 0 sweep=crossover shape=16x16 'compute_s~e-'
}

test_a_shape_is_told_where_only_squares_are_recorded() {
    record_sizes 16,64
    ask_recorded 30x40
    has out 'only shapes with equal dimensions are recorded; the nearest: 16x16 and 64x64'
    exits 0 fake ask gemv 30x40 --data resident --gpu-from far --dry-run
    lacks out 'the recorded GPU rows'
    exits 0 fake ask gemv 30x30 --data resident --gpu-from far --dry-run
    has out 'the recorded GPU rows'
}

test_what_is_changed_in_place_is_named_once() {
    exits 0 real ask fft 1024 --variant inplace --gpu-from h100 --within 0 --threads 1
    has out 'moving the input to the GPU and back (pageable host memory)'
}

test_a_break_even_that_rests_on_the_cpus_set_up_is_also_given_without_it() {
    CROSSOVER_FAKE=plan=0.001 exits 0 ask gemv 400x400 --data A:resident --within 0
    lacks out 'is set-up in'
    CROSSOVER_FAKE=plan=0.4 exits 0 ask gemv 400x400 --data A:resident --within 0
    has out 'Break-even: with the first call'
    has out "400 ms of the CPU's cost is set-up in fake-cpu"
    has out 'the GPU needs 1931 calls'
}

test_the_reason_for_no_verdict_comes_once_and_before_the_candidates() {
    exits 0 undrawn run c.ini --out far --set refine=no --set sides=gpu --set shape=8x8
    exits 0 ask gemv 8x8 --data host --within 0 --gpu-from far
    [[ $(grep -oE 'No verdict|no GPU time: data = host is not recorded|candidate' out | paste -sd,) == \
        'No verdict,no GPU time: data = host is not recorded,candidate' ]] || fail 'another order'
}

test_a_shape_with_no_common_divisor_is_scaled_all_the_same() {
    exits 0 ask gemv 101x199 --data resident --within 10min --json
    json_is out thresholds.backend=best.shape_pattern,winner_above Nx2N,gpu
}

test_a_thin_shape_keeps_its_short_side() {
    exits 0 ask gemv 10x5000 --data resident --within 10min --json
    json_is out thresholds.backend=best.shape_pattern,winner_above 10xN,gpu
}

test_each_estimated_crossover_is_labelled() {
    exits 0 undrawn run c.ini --out far --set refine=no --set sides=gpu --set data=host,A:resident \
        --set sizes=4..1024
    exits 0 fake ask gemv 64x64 --gpu-from far --threads 1 --backends fake-cpu,fake-gpu --within 10min
    has out 'matrix resident (GPU estimated)'
}

test_a_backend_that_declines_at_every_setting_is_named_once() {
    exits 0 real ask gemv 8 --type f16 --backends openblas,simd --threads 1,2 --iterations 1 --within 0
    (($(grep -c 'simd.* declined' out) == 1)) || fail 'simd does not decline in one line'
}

test_a_dry_run_measures_and_stores_nothing() {
    exits 0 ask gemv NxN --sizes 8..32 --dry-run --out a
    has out 'N = 8, 16, 32'
    [[ ! -e a ]] || fail 'it made the folder'
}

test_a_recording_answers_only_what_it_has() {
    exits 0 fake run c.ini --out recorded --set refine=no
    exits 0 real ask gemv 64 --data resident --gpu-from recorded --within 0
    has out 'recorded on another machine'
    exits 0 real ask gemv 64 --data resident --gpu-from recorded --within 10min --json
    answer_is verdict.gpu.origin 'recorded on another machine: Fake GPU'
    answer_is what_if.id=size.not_tried.why not-recorded
    exits 0 real ask gemv 300 --data resident --gpu-from recorded --json
    answer_is verdict.winner unmeasured
    answer_is 'candidates.note~recorded: 256x256.status' unsupported
}

test_a_recording_made_without_graphs_says_so() {
    exits 0 fake run c.ini --out recorded --set launch=stream
    exits 0 real ask gemv 64 --data resident --gpu-from recorded --within 0 --json
    answer_is 'candidates.note~without graphs.backend' fake-gpu
    exits 0 real ask gemv 64 --data resident --gpu-from recorded --within 0 --launch stream
    lacks out 'without graphs'
}

test_graphs_from_another_recorded_run_leave_no_caveat() {
    exits 0 fake run c.ini --out recorded/a --set launch=stream --set refine=no
    exits 0 fake run c.ini --out recorded/b --set launch=stream,graph --set refine=no
    local size
    for size in 64 100; do
        exits 0 real ask gemv "$size" --data resident --gpu-from recorded --within 0
        has out 'fake-gpu, graph'
        lacks out 'without graphs'
    done
}

test_the_crossover_names_the_shape_that_it_rounded_to() {
    exits 0 ask gemv 300x700 --within 0
    has out '2N×5N, by N (yours is near 150, which is 300x750)'
    exits 0 ask gemv 300x750 --within 0
    has out '2N×5N, by N (yours is 150)'
}

test_a_wrong_question_exits_2() {
    exits 2 fake ask gmev 8
    has err "did you mean 'gemv'?"
    exits 2 fake ask gemv 8 --memroy pinned
    has err "did you mean '--memory'?"
    exits 2 fake ask gemv 8 --idle
    has err '--idle needs a value'
    exits 2 fake ask sort 100 --data values:gpu
    has err 'has no operand values'
    exits 2 fake ask
}

test_fftw_wisdom_is_kept_and_its_rigour_recorded() {
    export XDG_CACHE_HOME=$PWD/cache
    exits 0 real ask fft 48 --threads 1 --json
    answer_is candidates.backend=fftw.note FFTW_MEASURE
    exits 0 real ask fft 48 --threads 1 --json
    answer_is candidates.backend=fftw.note 'FFTW_MEASURE, from wisdom'
    [[ $(ls cache/crossover) == fftw-*-f32.wisdom ]] || fail 'no wisdom file, or a partial one left'
}

test_the_users_own_backend_gets_its_crossover_where_another_is_faster() {
    exits 0 fake ask gemv 80 --data A:resident --threads 1 --within 60s \
        --backends fake-cpu,fake-gpu,fake-direct
    has out 'With fake-gpu only, matrix resident: the GPU wins from about N = 11'
    lacks out 'With fake-direct only'
}

test_the_verdict_says_that_a_candidate_failed() {
    exits 1 undrawn ask gemv 64 --backends fake-cpu,fake-gpu,fake-crash --within 0
    has out 'Decided without what failed, first at 64x64: fake-crash'
    exits 1 undrawn ask gemv 64 --backends fake-cpu,fake-gpu,fake-crash --within 0 --json
    query json out answers.0.caveats >caveats
    has caveats 'first at 64x64: fake-crash'
}

run_tests
