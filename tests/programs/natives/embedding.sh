#!/usr/bin/env bash
# cjvm only
# A C program makes a VM from libjvm.so, runs Java in it, and destroys it.
source "$HERE/../support/check.sh"

# A sanitizer's run-time library must be the host's first.
read -ra sanitizer <<<"$(sed -n 's/^CJVM_SANITIZE:[A-Z]*=\(..*\)/-fsanitize=\1/p' "$BUILD/CMakeCache.txt")"
compiler=$(sed -n 's/^CMAKE_C_COMPILER:[A-Z]*=//p' "$BUILD/CMakeCache.txt")
"$compiler" "${sanitizer[@]}" -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" -o host "$HERE/host.c" \
    -L"$BUILD" -Wl,-rpath,"$BUILD" -ljvm
equal "bad option: -1
created: 0, again: -5, count: 1
property: hello
exception: 1
late thread
hook
destroyed: 0, count: 0" "$(./host "-Djava.class.path=$CLASSES" 2>errors)"
contains "java.lang.IllegalStateException: for the host" "$(<errors)"
