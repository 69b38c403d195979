#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/../../cli/common.sh"

# The one case that reads the screen's sentences.
test_the_screen_has_the_verdict_and_what_a_time_includes() {
    exits 0 undrawn run c.ini
    tells_crossover out
    has out 'A GPU time includes the launch and the wait'
    has err 'race 1/4: gemv f32 32×32'
    lacks out $'\033'
    lacks out unfinished
    exits 1 undrawn run c.ini --set backends=fake-cpu,fake-gpu,fake-crash --set refine=no
    has out 'N = 32 to 256: fake-crash, 1 thread: crashed'
    has err '4 candidates were wrong, crashed or timed out'
}

test_a_run_goes_from_config_to_verdict_and_charts() {
    exits 0 fake run c.ini --label bench
    local run=(results/c-*)
    winners_are "${run[0]}" '32,92,cpu; 96,104,tie; 108,256,gpu'
    csv_is "${run[0]}/crossovers.csv" sweep,op,type,shape,data,origin small,gemv,f32,NxN,resident,measured
    csv_is "${run[0]}/speedup.csv" cpu_setting,gpu_setting,cpu_time_s,gpu_time_s,cpu_gflops \
        threads=1,launch=stream,1.024e-06,1.00102e-05,2 size=32 backend=fake-gpu
    json_is "${run[0]}/manifest.json" label bench
    lacks "${run[0]}/manifest.json" "$PWD"
    has "${run[0]}"/charts/*speedup.svg 'Fake GPU'
    [[ -s $(echo "${run[0]}"/charts/*time.png) ]] || fail 'no PNG'
}

test_report_needs_only_the_three_saved_files() {
    exits 0 fake run c.ini --out a
    mv out first
    mkdir b
    cp a/{measurements.csv,manifest.json,config.ini} b
    exits 0 real report b
    diff <(grep -v -e '^Run folder' -e '^Charts' -e '^Page' first) <(grep -v -e '^Run folder' -e '^Charts' -e '^Page' out)
    diff a/speedup.csv b/speedup.csv
    sed -i 's/"format_version": 1/"format_version": 2/' b/manifest.json
    exits 2 real report b
    has err 'is of format 2'
    exits 2 real report nowhere
}

test_a_wrong_config_exits_2_before_anything_runs() {
    echo 'memroy = pinned' >>c.ini
    exits 2 fake run c.ini
    has err "c.ini:7: unknown key 'memroy'; did you mean 'memory'?"
    write_config
    exits 2 fake run c.ini --set backends=fake-gpux
    has err "did you mean 'fake-gpu'?"
    exits 2 fake run c.ini --dry-rn
    has err "did you mean '--dry-run'?"
    exits 2 fake run absent.ini
    exits 0 fake run c.ini --dry-run
    has out '32, 64, 128, 256'
    [[ ! -e results ]] || fail 'a folder was made'
}

test_a_faulty_candidate_exits_1_with_all_else_saved() {
    exits 1 fake run c.ini --out a --set backends=fake-cpu,fake-gpu,fake-crash --set refine=no
    csv_is a/measurements.csv size,status '32,crashed; 64,crashed; 128,crashed; 256,crashed' backend=fake-crash
    winners_are a '32,64,cpu; 128,256,gpu'
}

test_resume_finishes_a_torn_run_as_if_undisturbed() {
    exits 0 fake run c.ini --out whole --resume
    local cut
    for cut in 700 1500 3000; do
        rm -rf torn
        cp -r whole torn
        head -c "$cut" whole/measurements.csv >torn/measurements.csv
        exits 0 fake run c.ini --out torn --resume
        diff <(sort whole/speedup.csv) <(sort torn/speedup.csv)
        (($(wc -l <whole/measurements.csv) == $(wc -l <torn/measurements.csv))) || fail 'rows are doubled'
    done
}

test_a_warning_on_resuming_is_kept_once_if_anything_is_measured() {
    sed -i 's/threads = 1/threads = 1, 4096/' c.ini
    exits 0 undrawn run c.ini --out a
    sed -i 's/4096 threads are more[^"]*/an earlier warning/' a/manifest.json
    exits 0 undrawn run c.ini --out a --resume
    lacks a/manifest.json '4096 threads'
    for _ in 1 2; do
        sed -i '$d' a/measurements.csv
        exits 0 undrawn run c.ini --out a --resume
    done
    has a/manifest.json 'an earlier warning'
    (($(grep -c '4096 threads' a/manifest.json) == 1)) || fail 'the warning is not there once'
}

test_a_run_is_never_overwritten_nor_resumed_as_another() {
    exits 0 fake run c.ini --out a --set refine=no
    cp a/measurements.csv before
    exits 2 fake run c.ini --out a --set refine=no
    has err 'already holds a run'
    exits 2 fake run c.ini --out a --resume
    has err "refine was 'no', and is now 'yes'"
    sed -i 's/Fake GPU/Other GPU/' a/manifest.json
    exits 2 fake run c.ini --out a --resume --set refine=no
    has err "gpu.name was 'Other GPU', and is now 'Fake GPU'"
    printf '%s\n' 'cache = cold' '[more]' 'op = gemv' >>c.ini
    sed -i 's/"libraries": {/&"fftw": {}/' a/manifest.json
    exits 2 fake run c.ini --out a --resume
    has err "and is now 'Fake GPU' libraries.fftw is gone refine was 'no', and is now 'yes' [small] cache was 'warm', and is now 'cold' [more] is new"
    cmp before a/measurements.csv
}

test_files_of_others_are_never_overwritten() {
    local file
    for file in manifest.json config.ini; do
        mkdir "with-$file"
        echo '{"name": "mine"}' >"with-$file/$file"
        exits 2 fake run c.ini --out "with-$file" --resume
        has err "$file would be overwritten"
        has "with-$file/$file" mine
    done
}

test_resume_mends_what_a_power_cut_leaves() {
    exits 0 undrawn run c.ini --out whole
    cp -r whole emptied
    cp -r whole zeroed
    : >emptied/measurements.csv
    { head -c 3000 whole/measurements.csv && head -c 100000 /dev/zero; } >zeroed/measurements.csv
    local run
    for run in emptied zeroed; do
        exits 0 undrawn run c.ini --out "$run" --resume
        cmp whole/crossovers.csv "$run/crossovers.csv"
    done
}

test_a_full_disk_leaves_no_short_table_or_chart() {
    exits 0 fake run c.ini --out whole --set refine=no
    local blocks file
    for blocks in 1 4 16; do
        rm -rf a
        mkdir a
        cp whole/{measurements.csv,manifest.json,config.ini} a
        # Through a pipe, which the limit does not bind.
        ! (ulimit -f "$blocks" && fake report a 2>&1) | cat >err || fail "$blocks KiB was enough"
        has err 'crossover: '
        for file in a/*.csv a/charts/*; do
            [[ ! -e $file ]] || cmp <(tail -c 100 "$file") <(tail -c 100 "whole/${file#a/}")
        done
    done
}

test_a_signal_keeps_the_rows_and_ends_the_worker() {
    printf '%s\n' '[stuck]' 'op = gemv' 'shape = 8' 'backends = fake-hang' >>c.ini
    "$build/tests/fake/bin/crossover" run c.ini --out a >out 2>err &
    local command=$! status=0 worker
    until grep -qs 'race 4/5' err; do sleep 0.05; done
    worker=$(<"/proc/$command/task/$command/children")
    kill -TERM "$command"
    wait "$command" || status=$?
    ((status == 143)) || fail "exits $status"
    [[ ! -e /proc/${worker% } ]] || fail 'the worker is still there'
    winners_are a '32,64,cpu; 128,256,gpu'
    has err '--resume --out a'
    exits 0 fake report a
    has out unfinished
}

test_without_gnuplot_all_is_saved() {
    exits 0 undrawn run c.ini --out a
    has out gnuplot
    has out 'crossover report a'
    compgen -G 'a/charts/*speedup.gp' >/dev/null || fail 'no script'
}

test_without_a_gpu_the_cpu_is_measured() {
    exits 0 real run c.ini --out a --set backends=openblas,cublas
    json_is a/manifest.json gpu null
    has out "$(query json a/manifest.json no_gpu_reason)"
    csv_is a/measurements.csv backend,setting openblas,threads=1 status=ok
    csv_is a/speedup.csv winner unmeasured
    exits 3 real run c.ini --require-gpu --set backends=all
    has err 'no GPU: '
}

test_recorded_gpu_rows_are_marked_everywhere_and_never_extrapolated() {
    exits 0 fake run c.ini --out recorded/one --label far --set refine=no
    exits 0 real run c.ini --out a --gpu-from recorded --set backends=all --set 'sizes=32..256, 300'
    local file
    for file in out a/measurements.csv a/speedup.csv a/crossovers.csv a/charts/*.svg; do
        has "$file" 'recorded on another machine'
    done
    has a/manifest.json '"label": "far"'
    csv_is a/speedup.csv gpu_time_s,winner ,unmeasured size=300
    csv_is a/measurements.csv size,status 300,unsupported 'note~the nearest recorded: 256x256'
    csv_is a/speedup.csv gpu_time_s 1.00102e-05 size=32
    exits 2 real run c.ini --gpu-from a --set backends=all
    has err 'holds no run that measured a GPU'
}

test_a_sweep_that_only_a_gpu_can_run_says_that_it_has_no_time() {
    printf '%s\n' '[floor]' 'op = noop' >c.ini
    PATH='' exits 0 real run c.ini
    has out '[floor] noop No candidate has a time'
}

test_every_shipped_config_reads() {
    local config
    for config in "$source_root"/configs/*.ini; do
        exits 0 real run "$config" --dry-run
    done
}

run_tests
