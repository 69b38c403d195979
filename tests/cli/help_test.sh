#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

commands() { real --help | sed -nE 's/^  crossover ([a-z]+).*/\1/p' | sort -u | grep .; }
flags_of() { real "$1" --help | grep -oE '^  --[a-z0-9-]+' || true; }

# completes LINE EXPECTED: what Tab offers at the end of the line, sorted.
completes() {
    local offered
    offered=$(offers "$1" | xargs)
    [[ $offered == "$2" ]] || fail "'$1' completes to '$offered', not '$2'"
}

offers() (
    set +e
    # shellcheck source=cmake/packaging/completion.bash
    . "$build/share/bash-completion/completions/crossover"
    PATH=$build/bin:$PATH COMP_LINE="crossover $1" COMP_POINT=$((${#1} + 10)) \
        _crossover crossover "${1##*[ =]}"
    printf '%s\n' "${COMPREPLY[@]}" | LC_ALL=C sort
)

test_the_man_page_has_every_command_and_flag() {
    needs_program groff
    local names command flag
    exits 0 groff -man -Kutf8 -Tutf8 -ww -P-cbou "$build/share/man/man1/crossover.1"
    [[ ! -s err ]] || fail 'groff warns'
    has out 'tie = 5% a difference too small to be a win'
    has out 'crossover run quick --gpu-from h100'
    names=$(commands)
    for command in $names; do
        grep -q "^   crossover $command\b" out || fail "the man page lacks $command"
        for flag in $(flags_of "$command"); do
            grep -qE -- "^ +(--)?${flag#--}\b" out || fail "the man page lacks $flag"
        done
    done
}

test_the_completion_has_every_command_and_flag() {
    local names command flag
    offers '' >offered
    names=$(commands)
    for command in $names; do
        grep -qx "$command" offered || fail "$command is not completed"
        offers "$command -" >flags
        for flag in $(flags_of "$command"); do
            grep -qx -- "$flag" flags || fail "$command $flag is not completed"
        done
    done
}

test_completion_knows_what_each_word_is() {
    mkdir quarry
    touch quirk.ini
    completes 'ru' run
    completes 'help ru' run
    completes 'run qu' 'quarry quick quirk.ini'
    completes 'run --dry-run --label x qui' 'quick quirk.ini'
    completes 'run quick --res' --resume
    completes 'run quick --out qu' quarry
    completes 'run quick --out=qu' quarry
    completes 'run quick --label qu' ''
    completes 'list --plugin qu' 'quarry quirk.ini'
    completes 'run quick --gpu-from h' 'h100 h200'
    completes 'run quick --set siz' 'sizes2= sizes='
    completes 'run quick --set memory=pi' pinned
    completes 'run quick --set=cache=' 'cold warm'
    completes 'ask gem' 'gemm gemv'
    completes 'ask --type f64 gem' 'gemm gemv'
    completes 'ask gemv gem' ''
    completes 'ask gemv --backends openb' openblas
    completes 'report qu' quarry
    completes 'nonsense qu' ''
}

test_completion_knows_the_words_of_compare() {
    needs_command compare
    mkdir quarry
    completes 'compare a b qu' quarry
}

test_completion_knows_the_words_of_export() {
    needs_command export
    completes 'export a --format ' 'c json'
    completes 'export a --backends cuf' cufft
}

test_every_command_has_help_with_examples() {
    local command
    for command in $(commands); do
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
    has out 'fftw: fft, convolve on the CPU version: fftw-3'
    has out 'this build had no CUDA toolkit'
    has err 'warning: broken is left out'
}

test_old_blas_kernels_are_warned_of() {
    grep -qw avx2 /proc/cpuinfo || skip 'this CPU has no AVX2'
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
