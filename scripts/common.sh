# shellcheck shell=bash
# What the scripts share: finding dependencies, installing the missing, and building.
# All that they say goes to stderr, since stdout is the program's.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
missing=()

say() { printf '%s\n' "$*" >&2; }
has_program() { command -v "$1" >/dev/null; }

# Whether a program with this header and library links, here or under CMAKE_PREFIX_PATH.
links() {
    local prefix prefixes flags=()
    IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
    for prefix in "${prefixes[@]}"; do
        flags+=("-I$prefix/include" "-L$prefix/lib" "-L$prefix/lib64")
    done
    printf '#include <%s>\nint main(void) { return 0; }\n' "$1" |
        "${CC:-cc}" "${flags[@]}" -x c - -o /dev/null "-l$2" 2>/dev/null
}

has_module() {
    local prefix prefixes search=${PKG_CONFIG_PATH:-}
    IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
    for prefix in "${prefixes[@]}"; do
        search+=":$prefix/lib/pkgconfig"
    done
    PKG_CONFIG_PATH=$search pkg-config --exists "$@" 2>/dev/null
}

# need PACKAGE COMMAND...: the Debian package is missing unless the command succeeds.
need() {
    local package=$1
    shift
    "$@" || missing+=("$package")
}

need_to_build() {
    need gcc has_program "${CC:-cc}"
    need g++ has_program "${CXX:-c++}"
    need make has_program make
    need cmake has_program cmake
    need pkg-config has_program pkg-config
    need libopenblas-dev has_module openblas
    need libfftw3-dev has_module fftw3 fftw3f
    need libinih-dev has_module inih
    need libjansson-dev has_module jansson
    need libcsv-dev links csv.h csv
}

# Optional: without Highway there is no vqsort backend.
need_to_sort() {
    need libhwy-dev has_module libhwy-contrib
}

need_to_draw() {
    has_program gnuplot || missing+=(gnuplot-nox fonts-dejavu-core)
}

need_to_pack() {
    ! has_program apt-get || need dpkg-dev has_program dpkg-shlibdeps
}

# Fails, having named the packages, where it cannot or may not install them.
install_missing() {
    ((${#missing[@]} > 0)) || return 0
    local packages=("${missing[@]}") as_root=()
    missing=()
    ((EUID == 0)) || as_root=(sudo)
    if [[ -z ${CROSSOVER_NO_INSTALL:-} ]] && has_program apt-get && has_program "${as_root[0]:-apt-get}"; then
        say "Installing the missing packages: ${packages[*]}"
        # One source that cannot be reached need not stop the others.
        "${as_root[@]}" apt-get update -qq >&2 || true
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${packages[@]}" >&2 && return 0
    fi
    say "Please install these packages, or your system's equivalents: ${packages[*]}"
    return 1
}

# build FOLDER [CMAKE_OPTION]...: quiet unless it fails. CMAKE_ARGS adds options.
build() {
    local folder=$root/$1 options
    shift
    read -ra options <<<"${CMAKE_ARGS:-}"
    if ! has_program nvcc && [[ -x ${CUDA_HOME:-/usr/local/cuda}/bin/nvcc ]]; then
        local PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
    fi
    [[ -x $folder/bin/crossover ]] || say "Building in $folder ..."
    mkdir -p "$folder"
    if ! { cmake -S "$root" -B "$folder" "$@" "${options[@]}" &&
        cmake --build "$folder" --parallel "$(nproc)"; } >"$folder/build.log" 2>&1; then
        tail -n 40 "$folder/build.log" >&2
        say "The build failed; all of its output is in $folder/build.log"
        return 1
    fi
}
