#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/../../cli/common.sh"

test_thresholds_have_the_true_crossover_within_their_interval() {
    exits 0 undrawn run c.ini --out r
    csv_is r/thresholds.csv backend,winner_above 'fake-gpu,gpu; best,gpu'
    # 10 µs of launch, kernel and wait, at 0.99 ns saved for each element.
    awk -F, 'NR == 2 { exit !($(NF - 3) < 100.5 && 100.5 < $(NF - 2) && $(NF - 2) < 1.1 * $(NF - 3)) }' \
        r/thresholds.csv || fail 'another interval'
}

test_a_curve_with_no_crossover_has_one_row_with_its_winner() {
    exits 0 undrawn run c.ini --out r --set sizes=8..32
    csv_is r/thresholds.csv crossover,crossover_low,crossover_high,winner_above ,,,cpu backend=best
}

test_a_brief_run_is_little_more_than_its_summary() {
    exits 0 undrawn run c.ini --out r --brief
    has out 'gemv f32 N×N all data resident GPU from 10'
    lacks out GFLOP/s
    lacks err 'race 1/'
    exits 0 undrawn report r
    has out GFLOP/s
    has out 'Which side is faster'
}

test_a_brief_run_still_tells_of_a_failure() {
    exits 1 undrawn run c.ini --out r --brief --set backends=fake-cpu,fake-gpu,fake-wrong
    has out 'fake-wrong'
}

test_the_recorded_summary_has_plain_calls_and_tuned_code() {
    exits 0 real report h100/quick --brief --format markdown
    has out '| problem | data | plain library calls | tuned on both sides | tuning takes |'
    exits 0 real report h100/quick --format latex
    has out 'all data resident & GPU from 16384 or 32768 & GPU from 8192 or 16384 &'
}

test_a_crossover_where_operands_stop_being_touched_has_a_caveat() {
    exits 0 undrawn report h100/batched --brief --out batched
    has out 'the answer near N = 640 depends on your program'
    has out 'the answer near N = 5 depends on your program'
    # The GPU wins an f32 gemm at 256, and the CPU just above.
    exits 0 undrawn report h100/half --brief --out half
    has out 'the answer near N = 256 depends on your program'
    # Its square gemvs pass 256 KiB too, with no crossover there.
    exits 0 undrawn report h100/quick --brief --out quick
    lacks out 'depends on your program'
}

test_a_name_stays_text_in_latex() {
    # shellcheck disable=SC2016
    { cat c.ini && echo '[a_b & 5% \input{x} $]' && tail -n +2 c.ini; } >two.ini
    exits 0 undrawn run two.ini --out r --set refine=no
    exits 0 undrawn report r --format latex
    # shellcheck disable=SC2016
    has out 'a\_b \& 5\% \textbackslash{}input\{x\} \$ & gemv f32 N$\times$N'
}

test_only_a_sweep_has_latex() {
    exits 0 undrawn ask gemv 64 --timers --backends fake-gpu --out t
    exits 2 undrawn report t --format latex
    has err 'only a sweep'
}

test_sizes_that_a_recording_lacks_get_one_sentence() {
    exits 0 undrawn run c.ini --out recorded --set refine=no --set sizes=64,128
    exits 0 undrawn run c.ini --out r --gpu-from recorded --set sizes=16..512
    [[ $(grep -c 'no GPU time' out) == 1 ]] || fail 'not one sentence'
    has out 'N = 16, 32, 256, 512: no GPU time'
}



run_tests
