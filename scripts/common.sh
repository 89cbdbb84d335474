# Functions that the scripts share. It is sourced, so it sets no shell options and never exits.
# shellcheck shell=bash

warpblas_root=$(cd "$(dirname "${BASH_SOURCE[0]:-$0}")/.." >/dev/null && pwd)
warpblas_cache=${XDG_CACHE_HOME:-$HOME/.cache}/warpblas
warpblas_toolchain=$warpblas_cache/toolchain

say() { printf '%s\n' "$*" >&2; }

fail() {
    say "error: $*"
    return 1
}

have() { command -v "$1" >/dev/null; }

# rustup picks the pinned toolchain by the working directory.
in_root() { (cd "$warpblas_root" && "$@"); }

target_dir() {
    in_root cargo metadata --no-deps --format-version 1 | sed 's/.*"target_directory":"\([^"]*\)".*/\1/'
}

# The features of the tests' build. If WARPBLAS_TEST_MPI is set, it also has the tests that start ranks.
test_features() {
    echo "warpblas/ndarray,warpblas/petgraph,warpblas/sprs${WARPBLAS_TEST_MPI:+,warpblas-cli/mpi}"
}

# cargo_test ARGS: always the same packages and features, so that every caller shares one build.
cargo_test() { in_root cargo test --workspace --locked --features "$(test_features)" "$@"; }

# run_ignored NAME [CARGO_ARGS]: runs that one ignored test, and fails if there is none of the name.
run_ignored() {
    local name=$1 listed
    shift
    listed=$(cargo_test --tests "$@" -- --ignored --list "$name") || return
    grep -q "\b$name: test$" <<<"$listed" || fail "there is no ignored test called $name" || return
    cargo_test --tests "$@" -- --ignored "$name"
}

# The host memory that is available, within the container's limit if it has one.
free_gibibytes() {
    local bytes limit
    bytes=$(($(awk '$1 == "MemAvailable:" { print $2 }' /proc/meminfo) << 10))
    limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null) || limit=max
    if [ "$limit" != max ] && [ "$limit" -lt "$bytes" ]; then bytes=$limit; fi
    echo $((bytes >> 30))
}

# Prints the first argument that is a file.
first_file() {
    local file
    for file in "$@"; do
        [ -f "$file" ] && echo "$file" && return
    done
    return 1
}

driver_library() {
    local folder
    while IFS= read -r folder; do
        [ -n "$folder" ] && first_file "$folder/libcuda.so.1" && return
    done <<<"$(tr : '\n' <<<"${LD_LIBRARY_PATH:-}")"
    first_file "$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null |
        awk '$1 == "libcuda.so.1" && $2 ~ /64/ && !found++ { print $NF }')"
}

# The library alone may be left over in a container with no GPU. /dev/dxg is WSL's device.
has_driver() {
    { [ -e /dev/nvidiactl ] || [ -e /dev/dxg ] || [ -d /proc/driver/nvidia ]; } && driver_library >/dev/null
}

# conda_install ADVICE PACKAGE...: installs from conda-forge into the cache, or fails with ADVICE.
conda_install() {
    local advice=$1 conda verb=create
    shift
    [ -d "$warpblas_toolchain/conda-meta" ] && verb=install
    for conda in micromamba mamba conda; do
        have "$conda" || continue
        say "Installing $* into $warpblas_toolchain"
        "$conda" "$verb" --yes --quiet --prefix "$warpblas_toolchain" \
            --override-channels --channel conda-forge "$@" >&2 && return
    done
    fail "$advice, or install micromamba and run this again"
}

# apt_install PACKAGE...: fails quietly unless this is root on Debian.
apt_install() {
    [ "$(id -u)" = 0 ] && have apt-get || return
    say "Installing $*"
    apt-get update -qq >&2 && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >&2
}

# need_debian_packages 'PROGRAM...' PACKAGE...: installs the packages, unless all the programs are there.
need_debian_packages() {
    local program missing=
    for program in $1; do have "$program" || missing=$program; done
    shift
    [ -z "$missing" ] && return
    apt_install "$@" || fail "$missing is missing. Run 'apt-get install $*'"
}

need_rust() {
    in_root cargo --version >/dev/null 2>&1 && return
    have rustup || fail "Rust is not installed. Get it from https://rustup.rs" || return
    in_root rustup toolchain install >&2
}

need_rust_source() {
    local version library=lib/rustlib/src/rust/library
    [ -n "${WARPBLAS_RUST_SRC:-}" ] && return
    [ -d "$(in_root rustc --print=sysroot)/$library/core" ] && return
    version=$(in_root rustc --version | cut -d' ' -f2)
    if [ -z "$(find "$warpblas_toolchain/conda-meta" -name "rust-src-$version-*" 2>/dev/null)" ]; then
        have rustup && in_root rustup component add rust-src >&2 && return
        conda_install "the source of Rust's core library is missing. Run 'rustup component add rust-src'" \
            "rust-src=$version" || return
    fi
    export WARPBLAS_RUST_SRC=$warpblas_toolchain/$library
}

# Puts ptxas and nvdisasm on PATH.
need_cuda_tools() {
    case :$PATH: in
        *":$warpblas_toolchain/bin:"*) ;;
        *) export PATH=$warpblas_toolchain/bin:$PATH:${CUDA_PATH:-/usr/local/cuda}/bin ;;
    esac
    have ptxas && have nvdisasm && return
    conda_install "ptxas or nvdisasm is missing. Install the CUDA toolkit" \
        cuda-nvcc-tools=13.0 cuda-nvdisasm=13.0 cuda-cuobjdump=13.0
}

# What `cargo build --features mpi` needs: Open MPI, and libclang for its bindings.
need_mpi() {
    if have mpicc && have mpirun && [ -n "$(find /usr/lib* -name 'libclang*.so*' -print -quit)" ]; then
        return
    fi
    apt_install libopenmpi-dev openmpi-bin libclang-dev && return
    [ -x "$warpblas_toolchain/bin/mpirun" ] ||
        conda_install "MPI is missing. Run 'apt-get install libopenmpi-dev openmpi-bin libclang-dev'" \
            openmpi=4.1 clang=18 libclang=18 || return
    export PATH=$PATH:$warpblas_toolchain/bin OMPI_CC=gcc LIBCLANG_PATH=$warpblas_toolchain/lib
    export LD_LIBRARY_PATH=$warpblas_toolchain/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

has_python() { python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; }

# need_python PACKAGE...: puts a virtual environment that has them first on PATH.
need_python() {
    local venv=$warpblas_cache/venv
    [ -x "$venv/bin/pip" ] || python3 -m venv "$venv" || return
    export PATH=$venv/bin:$PATH
    pip install --quiet --disable-pip-version-check --no-compile "$@"
}

# What the Python package's tests need, apart from PyTorch.
warpblas_test_packages=(hypothesis networkx numpy pandas polars pyarrow pytest scipy)

# build_test_wheel FEATURE FOLDER: builds a wheel with `cuda` or `cpu`, on the tests' build of the library.
# It stays on this machine, so the libraries that it links are not copied into it.
build_test_wheel() {
    need_python maturin || return
    in_root maturin build --quiet --profile dev --auditwheel skip --features "$1,$(test_features)" --out "$2"
}

# test_python FEATURE: installs that wheel, and runs its tests.
test_python() {
    local wheels
    wheels=$(target_dir)/test-wheels
    rm -rf "$wheels" &&
        build_test_wheel "$1" "$wheels" &&
        need_python "${warpblas_test_packages[@]}" &&
        need_python --force-reinstall --no-deps "$wheels"/*.whl &&
        in_root python -m pytest --quiet
}

# build_ptx CRATE OUTPUT [CARGO_ARGS]: builds a kernel crate exactly as a build script would.
build_ptx() {
    need_rust && need_rust_source || return
    in_root env OUT_DIR="$(target_dir)/ptx" \
        cargo run --quiet --package warpblas-ptx-builder --example build_ptx -- "$@" >/dev/null
}

build_kernels() { build_ptx gpu-kernels "$1" --features kernels/entry-points; }

# specialise [N=VALUE...] <PTX: sets those specialisation constants, and the others to 0.
specialise() {
    local setting script=
    for setting in "$@"; do
        script+="s/\\bSPEC_${setting%%=*}\\b/${setting#*=}/;"
    done
    sed -E "${script}s/\\bSPEC_[0-9]+\\b/0/"
}
