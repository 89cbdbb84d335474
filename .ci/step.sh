# The start of every CI step: strict mode, the repository's root, and a scratch folder in $work.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/common.sh
source scripts/common.sh
need_rust
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# For a crate whose features differ from the tests', so that it builds the library again.
unoptimised=(--config 'profile.dev.package.warpblas.opt-level=0')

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
