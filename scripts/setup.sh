# shellcheck shell=bash
# What scripts/run, scripts/test and .ci/run share: installing what is missing, and building.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# install PACKAGE...: installs those of these Debian packages that are missing.
install() {
    local package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. If the build fails, install what these packages provide: $*" >&2
        return
    fi
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get -qq update >&2 || true # One unreachable source need not stop the others.
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >&2
}

# prepare [PACKAGE...]: installs what the build needs, and these too. Sets JAVA_HOME unless it is set.
prepare() {
    local version
    install gcc libc6-dev cmake make ninja-build pkg-config libzip-dev zlib1g-dev libffi-dev libssl-dev libxxhash-dev \
        node-d3-hierarchy "$@"
    for version in 17 21 25; do # Each release of Debian and Ubuntu offers only some of them.
        [[ $("$root/scripts/jdks") ]] || install "openjdk-$version-jdk-headless" || true
    done
    [[ ${JAVA_HOME-} ]] || read -r _ JAVA_HOME < <("$root/scripts/jdks") || {
        echo "cjvm needs JDK 17, 21 or 25. Install one, and set JAVA_HOME to its folder." >&2
        exit 1
    }
    export JAVA_HOME
}

# folder_of PRESET
folder_of() {
    if [[ $1 == release ]]; then echo "$root/build"; else echo "$root/build-$1"; fi
}

# build PRESET [TARGET]: brings that build of CMakePresets.json up to date. It is quiet unless it fails.
build() {
    local folder log generator=()
    folder=$(folder_of "$1")
    if [[ ! -e $folder/cjvm ]]; then
        echo "Building $folder/cjvm" >&2
        [[ -e $folder/CMakeCache.txt ]] || ! command -v ninja >/dev/null || generator=(-G Ninja)
        cmake -S "$root" --preset "$1" "${generator[@]}" --log-level=WARNING >/dev/null
    fi
    log=$(cmake --build "$folder" --target "${2:-all}" --parallel "$(nproc)" 2>&1) || {
        echo "$log" >&2
        exit 1
    }
}

# run_tests PRESET PATTERN [CTEST OPTION...]: builds, and runs the tests whose names match.
run_tests() {
    local classes
    classes=$(folder_of "$1")/tests/classes
    build "$1" cjvm # CTest builds the rest, if the tests need it.
    [[ -e $classes || ! -e $root/build/tests/classes ]] || cp -a "$root/build/tests/classes" "$classes" # Saves javac's time.
    CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) ctest --test-dir "$(folder_of "$1")" --parallel "$(nproc)" \
        --output-on-failure --no-tests=error -R "$2" "${@:3}"
}

# sample PRESET PATTERN STRIDE: runs one in STRIDE of those tests. Each commit has its own samples, so that every test is
# soon reached, and a failure can be repeated.
sample() {
    local commit first
    commit=$(git -C "$root" rev-parse --short=7 HEAD 2>/dev/null || echo 0)
    first=$((16#${commit:0:7} % $3 + 1))
    echo "== $1: one in $3 of $2, from number $first"
    run_tests "$1" "$2" -I "$first,,$3"
}

# shellcheck disable=SC2034 # For the scripts that source this one.
test_packages=(check libasm-java zip)

# racing_tests VARIANT JDK25_VARIANT: the pattern of the tests for ThreadSanitizer. They are the Java programs, which are
# capitalised, in the areas that have threads.
racing_tests() {
    echo "^$1/(threads|loaders|heap)/[A-Z]|^$2/threads/[A-Z]"
}
