#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# On the fake GPU a launch takes 2 µs, this kernel 3 and a wait 5, and the queue holds 1024.
timers() { fake ask gemv 8x8 --backends fake-gpu --timers "$@"; }

test_each_timer_shows_what_the_cost_model_says() {
    exits 0 timers --data resident
    has out 'A call takes 10.0 µs with the wait, and 5.00 µs between events'
    has out 'no wait shows 2.00 µs, 5.00× too little'
}

test_a_full_queue_is_found_and_its_folder_tells_the_same() {
    exits 0 fake ask gemv 30000x10 --backends fake-gpu --timers --data resident --out r
    # This kernel takes 6 µs, so the queue grows by two in three launches.
    has out 'From call 1537 on, that timer shows 6.00 µs, since the launch queue is full'
    has out 'come to 6.00 µs a call'
    grep -A2 'A call takes' out >said
    exits 0 fake report r
    grep -A2 'A call takes' out | cmp - said
    [[ -s r/charts/timers-1.png ]] || fail 'no chart'
    [[ ! -e r/measurements.csv && ! -e r/speedup.csv ]] || fail 'timers entered a verdict'
    sed -i 3d r/timers.csv
    exits 2 fake report r
    has err 'lacks the one before it'
}

test_calls_with_pauses_never_fill_the_queue() {
    exits 0 timers --data resident --idle 1ms --json
    has out '"queue_full_at": null'
}

test_a_wrong_or_crashing_candidate_has_no_times() {
    exits 1 fake ask gemv 8x8 --backends fake-poison --timers
    lacks out 'A call takes'
}

test_what_has_no_timer_view_is_refused() {
    exits 2 timers --calls queued
    has err 'sets its own waits'
    exits 2 timers --data host,gpu
    has err 'one problem and one scenario'
    exits 2 fake ask gemv 8x8 --backends fake-direct --timers
    has err 'waits by itself'
    exits 3 real ask gemv 8x8 --timers
}

run_tests
