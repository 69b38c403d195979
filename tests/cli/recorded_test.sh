#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

test_a_recorded_rows_note_is_kept_beside_the_caveat_of_the_recording() {
    exits 0 real ask gemm 2048 --variant tf32 --data resident --gpu-from h100/gemm --out r --budget 10ms
    csv_count r/measurements.csv 1 sweep=ask backend=cublas 'note~caveat: ' 'note~TF32'
}

test_a_recorded_row_is_never_judged_and_every_row_counts_once() {
    needs_command compare
    printf '%s\n' '[again]' 'op = gemv' 'sizes = 32..64' 'data = resident' 'threads = 1' \
        'backends = fake-cpu, fake-gpu' 'budget = 1s' >>c.ini
    PATH=/nowhere exits 0 fake run c.ini --out far --set refine=no
    sed -i '/again/,$d' c.ini
    PATH=/nowhere exits 0 fake run c.ini --out near --gpu-from far --set refine=no
    PATH=/nowhere exits 0 fake compare near far --out both
    csv_is both/comparison.csv change 'copied; only-run' device=gpu
    csv_count both/comparison.csv 6 backend=fake-cpu
    csv_count both/comparison.csv 2 backend=fake-cpu change=only-run
}

record_small() { exits 0 undrawn run c.ini --out far --set refine=no --set sides=gpu; }

test_an_estimate_is_labelled_in_every_table_chart_and_file() {
    needs_program gnuplot
    record_small
    exits 0 fake run c.ini --out near --gpu-from far --set refine=no --set 'sizes=32..256, 200'
    has out 'at N = 200 are estimated'
    has out '~10.4 µs'
    lacks out 'not measured'
    local file
    for file in near/report.html near/charts/*.svg; do
        has "$file" 'are estimated'
    done
    local origin='estimated from sizes recorded on another machine: Fake GPU'
    csv_is near/measurements.csv size 200 "origin=$origin"
    csv_is near/speedup.csv size 200 "origin=$origin"
    has near/crossovers.csv "$origin"
    exits 0 fake ask gemv 200 --data resident --backends fake-cpu,fake-gpu --gpu-from far --within 0
    has out "The GPU's times are estimated"
    exits 0 fake ask gemv 200 --data resident --backends fake-cpu,fake-gpu --gpu-from far --within 0 --json
    json_is out answers.0.verdict.gpu.origin "$origin"
    exits 0 fake ask gemv NxN --sizes 100,200 --refine no --data resident --backends fake-cpu,fake-gpu --gpu-from far --json
    json_is out crossovers.0.origin "$origin"
}

test_an_export_says_that_it_rests_on_estimates() {
    needs_command export
    record_small
    exits 0 undrawn run c.ini --out near --gpu-from far --set refine=no --set sizes=64,200
    exits 0 fake export near
    has out 'at N = 200 are estimated'
    exits 0 fake export near --format json
    has out 'at N = 200 are estimated'
}

test_an_estimate_is_never_judged() {
    needs_command compare
    record_small
    exits 0 undrawn run c.ini --out near --gpu-from far --set sizes=200
    exits 0 undrawn run c.ini --out true --set sizes=200
    exits 0 undrawn compare near true --out both
    csv_is both/comparison.csv change copied device=gpu
}

test_the_key_that_is_not_recorded_is_named() {
    local recording=$source_root/results/h100/quick
    exits 0 fake ask fft 1024 --idle 1ms --gpu-from "$recording" --within 0
    has out 'idle = 1ms is not recorded for fft f32 1-D c2c, data = host; recorded: 0'
    exits 0 fake ask fft 64x64 --gpu-from "$recording" --within 0
    has out 'shape = 2-D is not recorded for fft f32; recorded: 1-D'
}

test_resident_data_is_tried_from_a_question_with_pinned_memory() {
    exits 0 real ask fft 64 --memory pinned --threads 1 --budget 5ms --gpu-from h100/fft --within 10min --json
    json_is out answers.0.what_if.id=data.question.data resident
}

test_list_shows_what_a_recording_holds() {
    record_small
    exits 0 fake list --gpu-from far
    has out 'gemv f32, 32x32 to 256x256 variant: n; data: resident'
}

test_sides_measures_one_side_alone() {
    record_small
    csv_is far/measurements.csv device gpu
    exits 0 undrawn run c.ini --out cpu --set sides=cpu
    csv_is cpu/measurements.csv device cpu
    exits 2 fake run c.ini --set sides=neither
    has err "unknown choice of sides 'neither'"
}

test_a_run_from_before_the_key_sides_resumes() {
    exits 0 undrawn run c.ini --out old
    sed -i '/^sides/d' old/config.ini
    exits 0 undrawn run c.ini --out old --resume
    exits 2 undrawn run c.ini --out old --resume --set sides=gpu
    has err "sides was 'both', and is now 'gpu'"
}

test_a_gpu_only_grid_gets_an_inventory_and_no_charts() {
    exits 0 fake run c.ini --out grid --set sides=gpu --set shape=NxP --set 'sizes2=1..30 +1'
    has out 'gemv f32, 32x1 to 256x30'
    has grid/report.html 'gemv f32, 32x1 to 256x30'
    (($(cat out err | wc -l) < 60)) || fail 'it prints too much'
    [[ -z $(find grid -name '*.svg') ]] || fail 'it has charts'
    exits 0 real run atlas --out none
    has out 'Times are missing from'
    lacks out 'variant:'
}

run_tests
