# shellcheck shell=bash disable=SC2034
# What the benchmarks share. It sets $here, $cjvm (the first argument), $JAVA_HOME and $bin, and moves to a
# scratch folder.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
bench=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
cjvm=$(realpath "${1:-$bench/../../build/cjvm}")
[[ ${JAVA_HOME-} ]] || read -r _ JAVA_HOME < <("$bench/../../scripts/jdks")
export JAVA_HOME
bin=$JAVA_HOME/bin/
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# compile ARGUMENT...: puts the classes in ./classes.
compile() { "${bin}javac" -encoding UTF-8 -Xlint:all -Werror -d classes "$@"; }

# micros COMMAND...: prints its wall time in microseconds, and leaves its output in $scratch/output.
micros() {
    local start=${EPOCHREALTIME/[.,]/}
    "$@" >"$scratch/output" || return
    echo $((${EPOCHREALTIME/[.,]/} - start))
}

# least COMMAND...: prints its least wall time of RUNS (15) runs, in milliseconds.
least() {
    local best=0 run took
    for ((run = 0; run < ${RUNS:-15}; run++)); do
        took=$(micros "$@") || return
        ((best && best < took)) || best=$took
    done
    printf '%d.%d' $((best / 1000)) $((best % 1000 / 100))
}

# repeat COMMAND...: runs it RUNS (3) times.
repeat() {
    local run
    for ((run = 0; run < ${RUNS:-3}; run++)); do "$@" || return; done
}

# heading TITLE...: starts a Markdown table.
heading() {
    printf '| %s ' "$@"
    printf '|\n'
    printf '| --- %.0s' "$@"
    printf '|\n'
}
