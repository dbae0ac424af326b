#!/usr/bin/env bash
# Classes that came from the class cache can be redefined, and no redefinition gets into the cache in their place.
# cjvm only
# stress: 20000
# shellcheck source=tests/programs/tools/editions.bash
source "$HERE/editions.bash"
# With another JDK than the build's, the new cache would first have to get a snapshot.
[[ $(vm -XX:CacheDirectory=/dev/null -version 2>&1) == *sharing* ]] || exit 77

cached() {
    vm -XX:CacheDirectory=cache -XX:+PrintClassCache "${agent[@]}" "$@" 2>errors || fail "$(<errors)"
    await_save cache
}

vm -XX:-UseClassCache "${agent[@]}" RandomRedefinitions 1 >expected
for _ in 1 2 3 4; do
    cached OldVersions
    cached RandomRedefinitions 1 | diff expected -
done
grep -q '^cjvm: [1-9][0-9]* of .* came from the class cache' errors || fail "the cache is not warm: $(<errors)"
