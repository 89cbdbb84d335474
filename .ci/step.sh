# The start of every CI step: strict mode, the repository's root, and a scratch folder in $work.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/common.sh
source scripts/common.sh
need_rust
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Every feature of the library, as a crate that depends on it names them.
all_features=$(sed -n '/^\[features\]/,/^\[/s|^\([a-z0-9_-]*\) = .*|warpblas/\1|p' Cargo.toml | paste -s -d ,)

# Makes the tests' build, with the features that .ci/run gives it.
need_test_build() {
    need_mpi
    export WARPBLAS_TEST_MPI=1
    cargo_test --quiet --no-run
}

# as_dependent VERB [ARGS]: runs cargo for a crate outside the workspace that depends on the library by path.
# Such crates share one build of it, if they have the workspace's lock file, profile and patch.
# It takes need_rust_source and need_mpi.
as_dependent() {
    cargo "$1" --target-dir "$(target_dir)" --config 'profile.dev.package.warpblas.opt-level=0' \
        --features "$all_features" "${@:2}"
}

# pretend_toolkit COMMAND...: runs a build that lacks our patch, so that cust looks for a CUDA toolkit.
# An empty libcuda.so will do, for a program that is not linked or that has warpblas's functions.
pretend_toolkit() {
    local toolkit=$work/toolkit
    mkdir -p "$toolkit/lib64"
    echo '/* A linker script that names nothing. */' >"$toolkit/lib64/libcuda.so"
    CUDA_LIBRARY_PATH=$toolkit "$@"
}

# install_beside_torch WHEEL: installs it for $work/torch/bin/python, which has the tests' packages too.
install_beside_torch() {
    local shared=$warpblas_cache/torch
    mkdir -p "$warpblas_cache"
    # PyPI's PyTorch would bring gigabytes of CUDA libraries. Two steps may ask for conda's at once.
    {
        flock 9
        warpblas_toolchain=$shared conda_install "PyTorch for the CPU is missing. Install conda" \
            python=3.12 pip pytorch-cpu mypy "${warpblas_test_packages[@]}"
    } 9>"$shared.lock"
    "$shared/bin/python" -m venv --system-site-packages "$work/torch"
    "$work/torch/bin/pip" install --quiet --disable-pip-version-check --ignore-installed --no-deps "$1"
    "$work/torch/bin/pip" install --quiet --disable-pip-version-check --no-compile torch_geometric
}

# snapshot FOLDER: makes a repository of the checkout's files there.
snapshot() {
    mkdir -p "$1"
    git ls-files -z | xargs -0 cp --parents --no-dereference --target-directory "$1"
    git -C "$1" init --quiet
    git -C "$1" add --all
    git -C "$1" -c user.name=CI -c user.email= -c commit.gpgsign=false commit --quiet --message snapshot
}

# forbid PATTERN FILE REASON: fails if a line of the file matches, or if the search itself fails.
forbid() {
    local status=0
    grep -E -m 10 -e "$1" "$2" >&2 || status=$?
    case $status in
        0) fail "$3" ;;
        1) ;;
        *) fail "cannot search $2 for '$1'" ;;
    esac
}

# assemble PTX ARCH [N=VALUE...]: checks that it assembles to fast code, and leaves that in $work/sass.
assemble() {
    local ptx=$1 arch=$2
    shift 2
    forbid 'brx\.idx|switch_\$_table' "$ptx" "ptxas cannot fold a table on a specialisation constant"
    awk '/\.entry / { callee = "" } /^(\.[a-z]+ )?\.func / { callee = $0 } callee { print callee, $0 }' \
        "$ptx" >"$work/callees"
    forbid '\s(bar|barrier|shfl|vote|match)\.' "$work/callees" \
        "a function on the way to a collective lacks #[inline(always)]"
    specialise "$@" <"$ptx" >"$work/specialised.ptx"
    ptxas --gpu-name "$arch" --warn-on-local-memory-usage --warning-as-error \
        "$work/specialised.ptx" -o "$work/cubin"
    nvdisasm --print-code "$work/cubin" >"$work/sass"
    forbid '\s(LD|ST|ATOM)[. ]' "$work/sass" "an access does not name its state space"
}
