#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/../../cli/common.sh"

# The CPU takes 40 µs, and the GPU 10.4 µs unless it stalls.
ask() {
    fake ask gemv 200 --threads 1 --backends fake-cpu,fake-gpu --launch stream --data resident --within 0 "$@"
}

test_the_answer_names_who_meets_it_beside_who_is_faster() {
    CROSSOVER_FAKE='stall=1400 paced=0.00005' exits 0 ask --deadline 50us --idle 100us --out r
    has out 'GPU wins by 3.8'
    has out 'The deadline of 50.0 µs is met, with no miss in 10000 calls, by: fake-cpu, 1 thread (CPU).'
    has out 'GPU fake-gpu 10.4 µs 10.4 µs 10.4 µs 1.01 ms 7 10000 missed'
    csv_is r/measurements.csv iterations,time_max_s,deadline_s,misses 10000,0.0010104,5e-05,7 backend=fake-gpu
}

test_it_says_so_where_too_few_calls_were_timed_or_all_miss() {
    exits 0 ask --deadline 20us --iterations 500
    has out 'The deadline of 20.0 µs is not proven to be met.'
    has out 'fake-gpu (GPU, 500 calls)'
    exits 0 ask --deadline 1us --iterations 500
    has out 'missed by every candidate that was timed. The closest is fake-gpu: 500 of 500 calls missed it'
}

test_json_has_each_candidates_result() {
    exits 0 ask --deadline 20us --json
    json_is out answers.0.candidates.backend=fake-gpu.deadline,misses,iterations met,0,10000
    json_is out answers.0.candidates.backend=fake-cpu.deadline missed
    exits 0 ask --json
    json_is out answers.0.candidates.backend=fake-gpu.deadline,misses null,null
}

test_a_stored_run_has_the_answer_and_a_chart_of_the_tails() {
    needs_program gnuplot
    needs_command report
    CROSSOVER_FAKE='stall=1400 paced=0.00005' exits 0 ask --deadline 50us --idle 100us --out r
    exits 0 fake report r
    has out 'is met, with no miss in 10000 calls'
    has r/report.html 'is met, with no miss in 10000 calls'
    has r/charts/*-tails.svg '7 of 10000 missed'
}

test_a_recording_counts_only_for_its_own_deadline() {
    exits 0 ask --deadline 20us --out far
    exits 0 ask --deadline 20us --gpu-from far
    has out 'is met, with no miss in 10000 calls, by: fake-gpu'
    exits 0 ask --deadline 5us --gpu-from far
    has out 'The recorded GPU was not timed against this deadline.'
    lacks out 'is met'
}

test_what_cannot_be_timed_singly_is_refused() {
    exits 2 ask --deadline 50us --calls queued
    has err 'calls with a deadline are timed singly, so they cannot be queued'
    exits 2 ask --deadline 0
    exits 2 ask --deadline '50us, 1ms'
    exits 2 ask --deadline 50us --iterations 2M
}

run_tests
