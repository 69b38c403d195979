#!/usr/bin/env bash
# shellcheck source=tests/commands/trace/tracing.sh
. "$(dirname "$0")/tracing.sh"

test_input_output_arguments_and_status_are_the_programs() {
    # shellcheck disable=SC2016 # The traced shell expands it.
    exits 7 record -- sh -c 'cat; echo "$@"; echo complaint >&2; exit 7' sh --help '' --json <<<typed
    [[ $(<out) == $'typed\n--help  --json' ]] || fail 'the output differs'
    [[ $(head -1 err) == complaint ]] || fail 'the errors differ'
    has err 'sh exited with status 7'
}

test_signal_masks_and_descriptors_are_inherited() {
    local look=(grep -E '^Sig(Blk|Ign)' /proc/self/status)
    trap '' USR1
    exits 0 record -- "${look[@]}"
    [[ $(<out) == "$("${look[@]}")" ]] || fail 'the signals differ'
    "$programs/behaviours" state >plain
    exits 0 behaves state
    cmp plain out || fail 'a call changed the state of the program'
}

test_the_library_links_only_libc() {
    needs_program readelf
    readelf -d "$build/lib/crossover/preload/trace.so" | grep NEEDED >needed
    has needed libc.so
    ! grep -vE 'libc\.so|ld-linux|libdl\.so' needed || fail 'it links more'
}

test_no_call_of_any_thread_is_lost() {
    exits 0 behaves threads
    calls_are shape,count 8,500000
}

test_children_and_a_new_image_are_counted() {
    exits 0 behaves family
    calls_are count 300 shape=16
    calls_are count 20 shape=8
    json_is t/program.json left_processes false
}

test_a_child_that_outlives_the_program_is_told_of_and_left_alone() {
    exits 0 behaves orphan
    kill "$(<out)" || fail 'the child is gone'
    has err 'The program ended before some processes that it started'
}

test_mpi_ranks_are_added_up() {
    command -v mpirun.openmpi >/dev/null || skip 'there is no Open MPI'
    exits 0 record -- mpirun.openmpi --allow-run-as-root --oversubscribe -n 3 "$programs/behaviours" few
    calls_are shape,count 8,30
    json_is t/program.json calling_processes 3
}

test_calls_after_a_longjmp_out_of_one_are_counted() {
    exits 0 behaves jumps
    calls_are op,count dot,10
}

test_a_killed_program_keeps_its_calls() {
    exits 137 behaves killed
    calls_are shape,count 8,10
    has err 'The program was cut short'
}

# Sets `tracer` and `program` to their process numbers, once the program has made its calls.
start_waiting() {
    mkfifo ready
    env --default-signal=INT "$build/tests/fake/bin/crossover" trace --within 0 --out t -- \
        "$programs/behaviours" waits >ready 2>err &
    tracer=$!
    read -r program <ready
}

test_an_interrupt_ends_the_program_and_still_gives_advice() {
    local status=0
    start_waiting
    kill -INT "$tracer"
    wait "$tracer" || status=$?
    ((status == 130)) || fail "the status is $status"
    calls_are shape,count 8,10
    json_is t/advice.json program.ended_by signal
}

# As Python gives it: the number of a fatal signal, negated.
ending_of() {
    env --default-signal=INT python3 -IS -c 'import subprocess, sys; print(subprocess.call(sys.argv[1:]))' \
        "$build/tests/fake/bin/crossover" trace --within 0 -- sh -c "$1" 2>err
}

test_it_dies_of_the_interrupt_that_ended_the_program_so_that_a_script_stops() {
    # shellcheck disable=SC2016 # The traced shell expands it.
    [[ $(ending_of 'kill -INT $$') == -2 ]] || fail 'it did not die of the signal'
    has err 'sh was ended by a signal'
    [[ $(ending_of 'exit 130') == 130 ]] || fail 'a plain status became a signal'
}

test_a_termination_ends_both_and_keeps_the_calls() {
    local status=0
    start_waiting
    kill -TERM "$tracer"
    wait "$tracer" || status=$?
    ((status == 143)) || fail "the status is $status"
    [[ ! -d /proc/$program ]] || fail 'the program is still there'
    calls_are shape,count 8,10
    has err 'crossover trace --from t'
}

test_for_ends_even_a_grandchild_that_ignores_the_request() {
    exits 0 record --for 3s -- sh -c "'$programs/behaviours' stubborn; exit 1"
    [[ -s out && ! -d /proc/$(<out) ]] || fail 'the program is still there'
    calls_are shape,count 8,10
    json_is t/program.json ended_by for
}

test_without_the_command_the_library_only_forwards() {
    "$programs/known_calls" blas >plain
    exits 0 env LD_PRELOAD="$build/lib/crossover/preload/trace.so" CROSSOVER_TRACE=1:gone \
        "$programs/known_calls" blas
    cmp plain out || fail 'the results differ'
}

run_tests
