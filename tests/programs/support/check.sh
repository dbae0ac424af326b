# shellcheck shell=bash
# What the test scripts check themselves with: source "$HERE/../support/check.sh".
set -euo pipefail

fail() {
    printf 'line %s: %s\n' "${BASH_LINENO[-2]}" "$*" >&2
    exit 1
}

# equal EXPECTED ACTUAL
equal() { [[ $1 == "$2" ]] || fail "expected [$1], but got [$2]"; }

# contains PART TEXT
contains() { [[ $2 == *"$1"* ]] || fail "expected [$1] in [$2]"; }

# Whether this is a sanitizer's build, which reserves terabytes of address space.
sanitized() { grep -q '^CJVM_SANITIZE:[A-Z]*=.' "$BUILD/CMakeCache.txt"; }

vm() {
    local command
    read -ra command <<<"$VM"
    "${command[@]}" "$@"
}

# await_save CACHE: waits until the last run's classes are saved. A run that ended before that would not save its own.
await_save() { [[ ! -d $1/classes ]] || flock "$1/classes" true; }

# Whether cjvm uses that stand-in. On an update of the JDK that it does not know, it may not.
stands_in() { [[ $(vm -XX:+PrintStandIns -version 2>/dev/null) =~ on\ +0x[0-9a-f]+\ $1 ]]; }

# exits STATUS PART ARGUMENT...: the VM ends with that status, and PART is in its output or errors.
exits() {
    local expected=$1 part=$2 status=0 output
    shift 2
    output=$(vm "$@" 2>&1) || status=$?
    contains "$part" "$output"
    equal "$expected" "$status"
}
