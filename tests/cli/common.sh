# shellcheck shell=bash
# What the command-line tests share. Each is given the build folder, and runs its functions named
# test_*, every one in an empty folder of its own.
set -euo pipefail
build=$(realpath "$1")
# shellcheck disable=SC2034
source_root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
export XDG_CACHE_HOME=$build/scratch/cache CUDA_VISIBLE_DEVICES=''
unset CROSSOVER_FAKE NO_COLOR

fake() { "$build/tests/fake/bin/crossover" "$@"; }
# The real backends, with any GPU hidden.
real() { "$build/bin/crossover" "$@"; }

fail() {
    echo "FAILED: $*"
    tail -n 40 out err 2>/dev/null
    exit 1
}

# exits CODE COMMAND...: leaves what it printed in the files out and err.
exits() {
    local expected=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    ((status == expected)) || fail "'$*' exits $status, not $expected"
}

# Lines are joined first, so that wrapping does not matter.
has() { tr -s ' \n' ' ' <"$1" | grep -F -- "$2" >/dev/null || fail "$1 lacks '$2'"; }
lacks() { ! grep -qF -- "$2" "$1" || fail "$1 has '$2'"; }

# A small sweep on the fake machine, whose crossover is at N = 100.5.
write_config() {
    printf '%s\n' '[small]' 'op = gemv' 'sizes = 32..256' 'data = resident' 'threads = 1' \
        'backends = fake-cpu, fake-gpu' >c.ini
}

run_tests() {
    local name folder
    for name in $(compgen -A function test_); do
        folder=$build/scratch/$(basename "$0")/$name
        rm -rf "$folder"
        mkdir -p "$folder"
        (cd "$folder" && write_config)
        pushd "$folder" >/dev/null
        ("$name")
        popd >/dev/null
        echo "ok $name"
    done
}
