# shellcheck shell=bash disable=SC2034
# What the benchmarks of start-up share. It sets $here, $cjvm and $bin, and moves to a scratch folder.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
cjvm=$(realpath "${1:-build/cjvm}")
bin=${JAVA_HOME:+$JAVA_HOME/bin/}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# least COMMAND...: prints its least wall time of 15 runs, in milliseconds.
least() {
    local best=0 start took
    for _ in {1..15}; do
        start=${EPOCHREALTIME/[.,]/}
        "$@" >/dev/null || return
        took=$((${EPOCHREALTIME/[.,]/} - start))
        ((best && best < took)) || best=$took
    done
    printf '%d.%d' $((best / 1000)) $((best % 1000 / 100))
}
