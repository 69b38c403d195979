#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

test_a_shipped_config_is_found_by_name_past_a_folder_of_that_name() {
    mkdir quick
    exits 0 fake run quick --dry-run
    has out '[fft]'
}

test_the_users_own_config_comes_before_the_shipped_one() {
    cp c.ini quick.ini
    exits 0 fake run quick --dry-run
    has out '[small]'
    sed s/small/bare/ c.ini >quick
    exits 0 fake run quick --dry-run
    has out '[bare]'
    exits 0 fake run <(cat c.ini) --dry-run
    has out '[small]'
}

test_an_unknown_config_gets_a_suggestion() {
    exits 2 fake run qiuck
    has err "unknown config 'qiuck'; did you mean 'quick'?"
    exits 2 fake run zzzzzz
    has err 'choose from atlas, batched, '
}

test_a_path_is_never_taken_for_a_shipped_name() {
    exits 2 fake run configs/quick.ini
    has err "cannot read configs/quick.ini: No such file or directory; did you mean the shipped 'quick'?"
    exits 2 fake run ../configs/quick
    lacks err 'did you mean'
}

test_the_shipped_recording_is_found_by_name_unless_a_folder_has_it() {
    touch h100
    exits 0 real run quick --gpu-from h100 --set sizes=8 --set data=host --set budget=1ms --out r
    csv_is r/measurements.csv status ok backend=cublas origin~H100
    exits 0 fake run c.ini --gpu-from h100/gemv --dry-run
    rm h100
    exits 2 fake run c.ini --gpu-from h10
    has err "unknown recording 'h10'; did you mean 'h100'?"
    exits 2 fake run c.ini --gpu-from results/h100
    has err "did you mean the shipped 'h100'?"
    mkdir h100
    exits 2 fake run c.ini --gpu-from h100
    has err 'h100 holds no run'
}

test_a_shipped_run_is_reported_by_name_and_never_written_to() {
    PATH=/nowhere exits 0 real report h100/quick
    has out 'H100'
    has results/recorded-*/report.html 'H100'
    [[ ! -e $build/share/crossover/results/h100/quick/report.html ]] || fail 'it wrote there'
    rm -r results
    exits 0 real report h100/quick --format markdown
    exits 2 real report h100
    has err 'h100 is a folder of runs; name one: h100/atlas, h100/batched, '
    [[ ! -e results ]] || fail 'a folder was made'
}

# Whether a run is finished is worked out from its races, so a change to the search can alter it.
test_no_shipped_run_counts_as_unfinished() {
    local file name
    for file in "$source_root"/results/h{100,200}/*/measurements.csv; do
        name=$(dirname "${file#"$source_root"/results/}")
        PATH=/nowhere exits 0 real report "$name" --brief --out "${name/\//-}"
        lacks out unfinished
    done
}

test_the_recording_is_suggested_only_where_it_can_be_used() {
    exits 0 real ask gemv 8 --threads 1 --budget 1ms
    has out 'add --gpu-from h100'
    exits 0 real list
    lacks out --gpu-from
}

test_data_on_a_recorded_gpu_points_to_resident_data() {
    exits 0 real ask sort 1k --type u32 --data gpu --gpu-from h100 --within 0
    has out 'try data = resident'
}

test_a_dry_resume_says_what_remains_and_writes_nothing() {
    exits 0 fake run c.ini --out a --resume --dry-run
    has out '4 races, before any refining or confirming. Nothing was measured.'
    [[ ! -e a ]] || fail 'a folder was made'
    exits 0 fake run c.ini --out a
    exits 0 fake run c.ini --out a --resume --dry-run
    has out 'The run is complete'
    lacks out 'N = '

    cp a/measurements.csv whole.csv
    keep_races 4
    exits 0 fake run c.ini --out a --resume --dry-run
    has out 'Races done: 4. Next: 1 race to refine crossovers'
    keep_races 2
    cp -r a before
    exits 0 fake run c.ini --out a --resume --dry-run
    has out 'N = 128, 256 '
    has out 'Races done: 2. Next: 2 races, before any'
    diff -r before a
}

# Leaves the run as a kill would, in the middle of the next race's first row.
keep_races() {
    awk -F, -v most="$1" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == "size") column = i }
        NR > 1 && $column != size { size = $column; races++ }
        races > most { printf "%.20s", $0; exit }
        { print }' whole.csv >a/measurements.csv
}

test_a_dry_resume_refuses_what_a_real_one_would() {
    exits 0 fake run c.ini --out a --set refine=no
    exits 2 fake run c.ini --out a --resume --dry-run
    has err 'cannot resume a: '
    has err refine
    exits 2 fake run c.ini --out a --set refine=no --resume --dry-run --gpu-from "$source_root/results/h100/quick"
    has err 'cannot resume a: '
}

run_tests
