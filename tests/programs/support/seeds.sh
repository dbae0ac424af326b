# shellcheck shell=bash
# Verdicts on the methods of a class in tests/programs/seeds: source "$HERE/../support/seeds.sh".
source "$HERE/../support/check.sh"

# cases CLASS [PREFIX]: its static methods without parameters.
cases() { sed -En "s/^    static void (${2-}\w*)\(\).*/$1.\1/p" "$HERE/$1.java"; }

# run CASE FLAG...
run() { vm "${@:2}" -cp "$CLASSES" Cases "$1"; }

# is_faulty CASE: -Xexplore finds the fault, its seed replays it, and -Xraces names the line that says "races".
is_faulty() {
    local output seed line
    ! output=$(run "$1" -Xexplore 2>&1) || fail "$1: no failure was found"
    [[ $output =~ reduced,\ it\ fails\ with\ [0-9]+\ switch.*(-Xseed:[0-9a-z:.,+]+)$ ]] || fail "$1: $output"
    seed=${BASH_REMATCH[1]}
    ! run "$1" "$seed" &>/dev/null || fail "$1 passes with $seed"
    line=$(awk -v name="void ${1#*.}(" '/static void/ { inside = index($0, name) } inside && /\/\/ races/ { print NR }' \
        "$HERE/${1%.*}.java")
    output=$(run "$1" -Xraces "$seed" 2>&1) && fail "$1 passes with -Xraces $seed"
    if [[ $line ]]; then
        [[ $output == *'data race on'*"${1%.*}.java:$line)"* ]] || fail "$1: no race at line $line: $output"
    else
        [[ $output != *'data race'* ]] || fail "$1 has a false race: $output"
    fi
}

# is_sound CASE: no run fails or races. RUNS says how many to make.
is_sound() {
    local output
    output=$(run "$1" -Xraces -Xexplore:"${RUNS:-12}" 2>&1) || fail "$1: $output"
    equal "cjvm: ${RUNS:-12} runs passed" "$output"
}
