#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

limited() (
    ulimit "$1" "$2"
    exec "$build/bin/crossover" ask gemv 512 --gpu-from h100 --timeout 20s --json
)

test_an_address_limit_is_named_or_does_no_harm() {
    local kibibytes status
    [[ $(ldd "$build/bin/crossover") != *asan* ]] || skip 'AddressSanitizer needs terabytes of addresses'
    exits 1 limited -v 250000
    has err 'ulimit -v'
    for kibibytes in 400000 700000 1000000 1200000; do
        status=0
        limited -v "$kibibytes" >out 2>err || status=$?
        if ((status == 0)); then
            has out '"backend": "openblas"'
            lacks out '"timeout"'
        else
            has err 'ulimit -v'
        fi
    done
}

test_a_process_limit_is_named() {
    # The limit does not bind root.
    local as=()
    ((EUID != 0)) || as=(setpriv --reuid 65534 --regid 65534 --clear-groups)
    # Through env, since setpriv starts its own command with root's access to files.
    "${as[@]}" env "$build/bin/crossover" --version >/dev/null || skip 'the build is for root alone'
    # shellcheck disable=SC2016
    ASAN_OPTIONS=detect_leaks=0 exits 1 "${as[@]}" bash -c 'ulimit -u 2; exec "$0" ask gemv 512' "$build/bin/crossover"
    has err 'ulimit -u'
}

run_tests
