#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/../../cli/common.sh"

recorded=$source_root/results/h100

# Builds main.c in every dialect, and runs each program. The last one's output stays in `out`.
compile_and_run() {
    local compiler compilers=("${CC:-cc} -std=c99" "${CXX:-c++} -x c++ -std=c++11")
    if command -v clang >/dev/null; then
        compilers+=('clang -std=c99' 'clang -x c++ -std=c++17')
    fi
    for compiler in "${compilers[@]}"; do
        # shellcheck disable=SC2086
        exits 0 $compiler -Wall -Wextra -Werror -pedantic main.c -o main
        exits 0 ./main
    done
}

# expectations PREFIX BACKEND JSON SPEEDUPS: a line of C for each clear verdict in the CSV
# file, and for each end of each span in the JSON that has no size class.
expectations() {
    awk -F, -v prefix="${1^^}" -v backend="$2" '
        function expect(name, n, p, side) {
            printf "EXPECT(%s(%s%s), %s_%s);\n", name, n, p == "" ? "" : ", " p, prefix, toupper(side)
        }
        FNR == NR {
            split($0, part, "\": ")
            gsub(/[ "]/, "", part[1])
            gsub(/^"|"?,?$|^null,?$/, "", part[2])
            j[part[1]] = part[2]
            if (part[1] == "idle")
                names[j["sweep"], j["op"], j["type"], j["variant"], j["shape_pattern"],
                      j["batch_pattern"], j["data"], j["calls"], j["memory"], j["cache"], j["idle"]] = j["name"]
            if (part[1] == "side" && j["size_class"] == "") {
                expect(j["name"], j["size_from"], j["size2_from"], j["side"])
                expect(j["name"], j["size_to"], j["size2_to"], j["side"])
            }
            next
        }
        $17 == backend {
            name = names[$1, $2, $3, $4, $14, $15, $9, $10, $11, $12, $13]
            # A close verdict gives way to the fit.
            if ($29 == "unmeasured" || $27 > 1.18 || $28 < 1 / 1.18)
                expect(name, $6, $7, $29)
            rows++
        }
        END { exit rows == 0 }' "$3" "$4"
}

# All the headers go into one program, which tries their prefixes too.
agrees_at_every_boundary() {
    local folder backend prefix flags count=0
    : >includes
    : >calls
    for folder; do
        while read -r backend; do
            [[ $backend != plain ]] || continue
            prefix=run$((++count)) flags=(--prefix "$prefix")
            [[ $backend == best ]] || flags+=(--backends "$backend")
            exits 0 real export "$folder" "${flags[@]}"
            mv out "$prefix.h"
            exits 0 real export "$folder" "${flags[@]}" --format json
            printf '#include "%s"\n' "$prefix.h" "$prefix.h" >>includes
            {
                echo "static void check$count(void) {"
                expectations "$prefix" "$backend" out "$folder/speedup.csv"
                echo '}'
            } >>includes
            echo "check$count();" >>calls
        done < <(tail -n +2 "$folder/crossovers.csv" | cut -d, -f17 | sort -u)
    done
    cat >main.c <<END
#include <stdio.h>
static int failures;
static void expect(int holds, const char *call) { if (!holds) { failures++; puts(call); } }
#define EXPECT(call, expected) expect(call.side == expected, #call)
$(cat includes)
int main(void) { $(cat calls) return failures > 0; }
END
    compile_and_run
}

test_headers_of_the_recorded_runs_agree_with_their_verdicts() {
    local run runs=(quick gemv fft batched gemm sort-by-key)
    for run in "${runs[@]}"; do
        mkdir "$run"
        cp "$recorded/$run"/{measurements.csv,manifest.json,config.ini} "$run"
        PATH=/nowhere exits 0 real report "$run"
    done
    agrees_at_every_boundary "${runs[@]}"
}

test_headers_of_maps_batches_fixed_shapes_and_failures_agree_with_their_verdicts() {
    printf '%s\n' '[global]' 'op = gemv' 'data = resident' 'threads = 1' 'refine = no' \
        'backends = fake-cpu, fake-gpu' '[map]' 'shape = NxP' 'sizes = 64, 512' 'sizes2 = 16, 256' \
        '[batch]' 'shape = 32' 'batch = N' 'sizes = 1, 64' '[fixed]' 'shape = 10x20, 300' \
        '[declined]' 'type = f64' 'sizes = 8, 16' >c.ini
    exits 0 undrawn run c.ini --out r
    agrees_at_every_boundary r
    has run1.h 'run1_map_resident(int64_t n, int64_t p)'
    has run1.h 'run1_fixed_300x300_resident(void)'
    exits 0 real export r
    has err 'crossover_declined_resident: It is unmeasured at every size'
}

test_likely_side_serves_beyond_the_measured_sizes() {
    printf '%s\n' '[global]' 'op = gemv' 'data = resident' 'threads = 1' 'refine = no' \
        'backends = fake-cpu, fake-gpu' '[line]' 'sizes = 32, 256' \
        '[map]' 'shape = NxP' 'sizes = 16, 4096' 'sizes2 = 16, 256' >c.ini
    exits 0 undrawn run c.ini --out r
    exits 0 real export r
    cat out - >main.c <<'END'
#define IS(call, measured, likely) ((call).side == CROSSOVER_##measured && (call).likely_side == CROSSOVER_##likely)
int main(void)
{
    return !(IS(crossover_line_resident(10000), UNMEASURED, GPU) && IS(crossover_line_resident(2), UNMEASURED, CPU) &&
             IS(crossover_line_resident(200), GPU, GPU) && IS(crossover_line_resident(40), CPU, CPU) &&
             IS(crossover_map_resident(16, 9999), UNMEASURED, CPU) && IS(crossover_map_resident(2, 256), UNMEASURED, CPU) &&
             IS(crossover_map_resident(9999, 1), UNMEASURED, GPU) && IS(crossover_map_resident(9999, 256), UNMEASURED, GPU));
}
END
    compile_and_run
}

test_hostile_names_stay_text() {
    # shellcheck disable=SC2016
    local name label=$'*/ #error ??/\n/* "\\ é \xe2\x80\xae *\\' names=(
        'a"b'\''c <script> */ $(x) `y` é' '=1+1' int 9lives '日本' 'a b' 'a-b' A_B '??/' '/* @ $'
        'end\ ' $'*\xe2\x80\xae/ x')
    printf '%s\n' '[global]' 'op = gemv' 'shape = 8' 'threads = 1' 'backends = fake-cpu, fake-gpu' >c.ini
    printf '[%s]\n' "${names[@]}" >>c.ini
    exits 0 undrawn run c.ini --out r --label "$label"
    exits 0 real export r --format json
    has out '"sweep": "a\"b'\''c <script> */ '
    exits 0 real export r
    mv out r.h
    has r.h "<script> * / \$(x) \`y\` é] gemv"
    has r.h 'crossover_int_host(void)'
    has r.h 'crossover_9lives_host(void)'
    [[ $(grep -c 'crossover_a_b_host_h[0-9a-f]*(void)' r.h) == 3 ]] || fail 'namesakes are not apart'
    printf '%s\n' '#include "r.h"' '#include <stdio.h>' \
        'int main(void) { return fputs(CROSSOVER_LABEL, stdout) < 0; }' >main.c
    compile_and_run
    [[ $(<out) == "$label" ]] || fail 'the label changed'
    for name in 9x _x x_ a__b 'a b' '*/'; do
        exits 2 real export r --prefix "$name"
        has err "--prefix: '$name' will not do"
    done
}

test_two_machines_under_one_prefix_do_not_compile() {
    real export "$recorded/quick" >a.h
    real export "$recorded/quick" --backends cublas,cufft >b.h
    printf '#include "%s"\n' a.h b.h >main.c
    exits 1 "${CC:-cc}" -c main.c
    has err 'CROSSOVER_'
}

test_what_weakens_a_decision_is_in_the_header() {
    exits 0 undrawn run c.ini --out r --label bench
    sed -zi 's/"warnings": \[[^]]*]/"warnings": []/' r/manifest.json
    exits 0 real export r
    has out 'Run: bench'
    has out '#define CROSSOVER_GPU_NAME "Fake GPU"'
    [[ ! -s err ]] || fail 'a sound run draws a warning'
    exits 0 undrawn run c.ini --out borrowed --gpu-from r
    exits 0 real export borrowed
    has out 'GPU: Fake GPU, recorded on another machine'
    has out '#define CROSSOVER_GPU_IS_RECORDED 1'
    grep -v ',256x256,' r/measurements.csv >rows
    mv rows r/measurements.csv
    sed -i 's/"warnings": \[]/"warnings": ["busy"]/' r/manifest.json
    exits 0 real export r
    has out 'When this was measured: busy'
    has err 'when this was measured: busy'
    has out 'The run is unfinished'
    has err 'warning: this run is unfinished'
}

# set_cells PATTERN COLUMN VALUE: in the rows of r/measurements.csv that match.
set_cells() {
    awk -F, -v OFS=, -v pattern="$1" -v name="$2" -v value="$3" '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
        $0 ~ pattern { $column[name] = value }
        { print }' r/measurements.csv >edited
    mv edited r/measurements.csv
}

test_a_caveat_or_a_failed_candidate_is_passed_on() {
    exits 0 undrawn run c.ini --out r
    set_cells ',64x64,.*,fake-cpu,' note 'caveat: too hot'
    set_cells ',32x32,.*=graph' status crashed
    local format file
    for format in c json; do
        exits 0 real export r --format "$format"
        for file in out err; do
            has "$file" 'Caveat: fake-cpu, 1 thread at 64x64: too hot'
            has "$file" 'Decided without what failed, first at 32x32: fake-gpu, graph: crashed'
        done
    done
}

test_a_caveat_on_a_backend_that_is_left_out_is_not_passed_on() {
    exits 0 undrawn run c.ini --out r --set backends=fake-cpu,fake-gpu,fake-direct
    set_cells ,fake-direct, note 'caveat: too hot'
    exits 0 real export r
    has out 'too hot'
    exits 0 real export r --backends fake-gpu
    lacks out 'too hot'
}

test_a_shipped_run_is_found_by_name_and_its_header_says_what_a_kernel_costs() {
    exits 0 real export h100/quick
    has out 'a CPU core spins'
    exits 0 real export h100/quick --backends cublas,cufft
    lacks out 'spins'
}

test_a_header_for_plain_calls_changes_sides_at_their_crossover_and_has_no_holes() {
    exits 0 real export h100/quick --backends plain --only gemv_a_resident
    has out 'with plain library calls'
    has out '"cublas", "launch=stream transfer=copy"'
    lacks out '"launch=graph'
    mv out plain.h
    exits 0 undrawn report h100/quick --out r
    local size
    size=$(query csv r/thresholds.csv crossover backend=plain data=A:resident)
    cat plain.h - >main.c <<END
int main(void)
{
    for (int n = 8; n <= 4096; n++)
        if (crossover_gemv_a_resident(n).side != (n > $size ? CROSSOVER_GPU : CROSSOVER_CPU))
            return 1;
}
END
    exits 0 "${CC:-cc}" main.c -o main
    exits 0 ./main
    exits 2 real export h100/quick --backends plain,persistent
    has err "no library 'persistent'"
}

test_a_plugins_operation_is_exported_without_it_but_not_checked() {
    exits 0 undrawn run c.ini --out r
    sed -i 's/gemv/step/' r/{config.ini,measurements.csv}
    exits 0 real export r
    has out '{CROSSOVER_GPU, 0, "fake-gpu"'
    exits 2 fake export r --check
    has err 'needs its --plugin'
    lacks err 'new size'
}

refused() {
    exits 2 real export "$recorded/quick" "${@:2}"
    has err "$1"
    [[ ! -s out ]] || fail "$* printed something"
}

test_a_wrong_request_exits_2_and_prints_no_header() {
    refused "did you mean 'json'" --format jsno
    refused "no backend 'cublsa'" --backends cublsa
    refused "did you mean 'gemv_host'" --only gemv_hots
    refused '--out goes with --check' --out x
    refused '--count: ' --check --count 0
    refused '--seed: ' --check --seed x
    exits 2 real export absent
    printf '%s\n' '[floor]' 'op = noop' >c.ini
    exits 0 undrawn run c.ini --out r
    exits 2 real export r
    has err 'give times and no verdict'
    exits 3 real export "$recorded/quick" --check
}

test_a_check_costs_the_header_and_its_rivals_and_keeps_an_ordinary_run() {
    exits 0 undrawn run c.ini --out r --set 'data=resident, host' --set tie=2%
    exits 0 undrawn export r --check --only small_resident --count 20 --out k --label again
    has out '20 new sizes, 10 of them within 2× of a crossover'
    has out "the header's side 0."
    lacks out small_host
    lacks out "not the run's"
    has k/config.ini 'tie = 2%'
    json_is k/manifest.json label again
    (($(query csv k/measurements.csv size | wc -l) == 20)) || fail 'not 20 sizes'
    PATH=/nowhere exits 0 real report k
    lacks out unfinished

    # From 150×150 on, this GPU is slower than the CPU again.
    sed -i 's/Fake GPU/Other GPU/' r/manifest.json
    CROSSOVER_FAKE=spill=22500 exits 0 fake export r --check --only small_resident --count 20 --format json
    has err "this machine is not the run's: "
    has err 'Other GPU'
    json_is out same_machine false
    query json out functions.0.mean_regret.header_side | awk '{ exit !($1 > 0.2) }' ||
        fail 'a wrong header has no regret'

    rm r/config.ini
    exits 2 fake export r --check
    has err 'config.ini does not read'
}

test_a_check_draws_from_every_fft_class_and_every_p() {
    printf '%s\n' '[global]' 'data = resident' 'backends = fake-cpu, fake-gpu' 'threads = 1' \
        '[f]' 'op = fft' 'variant = c2r' 'sizes = 8, 256' \
        '[m]' 'op = gemv' 'shape = NxP' 'sizes = 8, 32' 'sizes2 = 8, 64' >c.ini
    exits 0 undrawn run c.ini --out r
    exits 0 undrawn export r --check --count 10 --backends fake-gpu --out k
    has out 'At 8 sizes the header says unmeasured'
    [[ $(grep -c '^f_.*,best,' k/crossovers.csv) == 5 ]] || fail 'not five classes'
    (($(grep -c '^\[m_resident-' k/config.ini) > 4)) || fail 'too few values of P'
}

test_a_check_of_plain_calls_races_only_those() {
    sed -i 's/resident/A:resident/' c.ini
    exits 0 undrawn run c.ini --out r
    sed -i 's/"kind": "user"/"kind": "library"/' r/manifest.json
    exits 0 undrawn export r --check --count 2 --backends plain --out k
    csv_is k/measurements.csv setting 'launch=stream transfer=copy' backend=fake-gpu
}

run_tests
