#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

test_every_command_has_help_with_examples() {
    local command
    for command in ask run report list; do
        exits 0 real "$command" --help
        has out "Examples: crossover $command"
    done
    exits 0 real --help
    has out 'report DIR'
    exits 0 real --version
    has out 'crossover 0.'
    exits 2 real rnu
    has err "did you mean 'run'?"
}

test_the_reference_page_has_the_option_table_as_it_is() {
    exits 0 real run --help
    diff <(sed -n '/^  key  /,/^  seed /p' out) <(sed -n '/^  key  /,/^  seed /p' "$source_root/docs/config.md")
    has out 'seed'
}

test_list_says_why_a_backend_is_unavailable() {
    mkdir -p bin lib/crossover
    cp "$build/bin/crossover" bin
    cp "$build/lib/crossover/fftw.so" lib/crossover
    echo 'not a library' >lib/crossover/broken.so
    exits 0 bin/crossover list
    has out 'fftw: fft on the CPU version: fftw-3'
    has out 'this build had no CUDA toolkit'
    has err 'warning: broken is left out'
}

test_old_blas_kernels_are_warned_of() {
    grep -qw avx2 /proc/cpuinfo || return 0
    OPENBLAS_CORETYPE=Nehalem exits 0 real list
    has err 'OpenBLAS runs its Nehalem kernels, which are older than this CPU'
}

# `script` gives the program a terminal.
test_a_terminal_gets_a_bar_and_colour_unless_no_color() {
    local command="'$build/tests/fake/bin/crossover' run c.ini"
    TERM=xterm exits 0 script -qec "$command" /dev/null
    has out '█'
    has out $'\033[1m'
    TERM=xterm NO_COLOR=1 exits 0 script -qec "$command" /dev/null
    has out '█'
    lacks out $'\033[1m'
}

run_tests
