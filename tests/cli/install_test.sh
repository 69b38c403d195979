#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# Into ./$prefix, by way of another folder, so that nothing can rely on where it was installed.
install_and_move() {
    prefix=$PWD/$1
    exits 0 cmake --install "$build" --prefix "$PWD/first"
    mv first "$prefix"
}

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

# A program that links an instrumented library needs the sanitizers too.
link_options=()
[[ $(cached CROSSOVER_SANITIZE) != ON ]] || link_options=('-fsanitize=address,undefined')

write_plugin() {
    printf '%s\n' '#include <crossover/operations.h>' \
        'const xo_module crossover_module = {.interface_version = XO_INTERFACE_VERSION};' >plugin.c
}

test_the_moved_tree_draws_charts_from_any_folder_with_its_own_files() {
    install_and_move 'moved é'
    mkdir links elsewhere
    ln -s "$prefix/bin/crossover" links
    PATH=$PWD/links:$PATH
    cd elsewhere
    exits 0 crossover run quick --set sizes=8,16 --set data=host --set threads=1 --set budget=1ms
    has out 'crossover run quick --gpu-from h100'
    grep -q OpenBLAS results/quick-*/charts/gemv-*.svg || fail 'no chart has OpenBLAS'
    grep -q FFTW results/quick-*/charts/fft-*.svg || fail 'no chart has FFTW'

    rm -r "$prefix"/share/crossover/{plots,configs/quick.ini} "$prefix/lib/crossover/fftw.so"
    exits 2 crossover run quick
    exits 1 crossover report results/quick-*
    exits 0 crossover list
    lacks out 'fftw-3'
}

test_the_tree_has_all_that_is_built_for_users_and_nothing_of_the_tests() {
    install_and_move moved
    diff -r "$build/share" "$prefix/share"
    diff -r "$source_root/configs" "$prefix/share/crossover/configs"
    diff -r "$source_root/sweep/include" "$prefix/include"
    local card
    for card in h100 h200; do
        diff -r -x charts -x report.html "$source_root/results/$card" "$prefix/share/crossover/results/$card"
    done
    diff <(ls "$build/lib/crossover") <(ls "$prefix/lib/crossover")
    [[ $(ls "$prefix/bin") == crossover ]] || fail 'bin has more than the program'
    find "$prefix" -name '*fake*' -o -name '*_test*' -o -name charts -o -name report.html >out
    [[ ! -s out ]] || fail 'these should not be installed'
    exits 1 grep -rIF -e "$build/" -e "$source_root/sweep" "$prefix"
}

test_no_library_is_sought_in_the_working_directory() {
    find "$build/bin/crossover" "$build/lib/crossover" -type f ! -name '*.txt' -exec readelf --dynamic {} + >dynamic
    has dynamic NEEDED
    exits 1 grep -E 'PATH.*\[(.*:)?[^/$]' dynamic
}

test_pkg_config_finds_the_moved_tree() {
    install_and_move moved
    write_plugin
    export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig PKG_CONFIG_PATH=''
    local flags
    [[ "crossover $(pkg-config --modversion crossover)" == "$(real --version)" ]] || fail 'the versions differ'
    # shellcheck disable=SC2162 # pkg-config escapes spaces.
    read -a flags < <(pkg-config --cflags --libs crossover)
    exits 0 cc -shared -fPIC -MD plugin.c "${flags[@]}" -o plugin.so
    has plugin.d /moved/
    # shellcheck disable=SC2162
    read -a flags < <(pkg-config --cflags --libs crossover-lowlatency)
    exits 0 cc "$prefix/share/crossover/examples/power_iteration.c" "${flags[@]}" "${link_options[@]}"
}

test_cmake_finds_the_moved_tree() {
    install_and_move moved
    write_plugin
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(user C)
find_package(crossover REQUIRED ${components})
add_library(plugin MODULE plugin.c)
target_link_libraries(plugin PRIVATE crossover::plugin)
add_custom_target(version ALL COMMAND crossover::crossover --version)
if(components)
    add_executable(power moved/share/crossover/examples/power_iteration.c)
    target_link_libraries(power PRIVATE crossover::lowlatency)
endif()
END
    exits 0 cmake -B user -DCMAKE_PREFIX_PATH="$prefix" -G "$(cached CMAKE_GENERATOR)"
    exits 0 cmake --build user
    has out "$(real --version)"
    exits 0 cmake -B user -Dcomponents=lowlatency -DCUDAToolkit_ROOT="$(cached CUDAToolkit_BIN_DIR)/.." \
        -DCMAKE_EXE_LINKER_FLAGS="${link_options[*]}"
    exits 0 cmake --build user
    exits 0 user/power
}

test_the_shipped_plugin_builds_against_the_moved_tree_and_loads() {
    install_and_move moved
    exits 0 cmake -S "$prefix/share/crossover/examples/plugins" -B user -DHAVE_CUDA=OFF \
        -DCMAKE_PREFIX_PATH="$prefix" -G "$(cached CMAKE_GENERATOR)"
    exits 0 cmake --build user
    exits 0 "$prefix/bin/crossover" list --plugin user/solver_step.so
    has out solver_step
}

run_tests
