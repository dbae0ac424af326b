#!/usr/bin/env bash
# cjvm only
# One missing symbol keeps a library from loading, so libjvm.so must export all that the JDK's import.
source "$HERE/../support/check.sh"

names() { grep -oE '\b(JVM|jio)_\w+' | sort -u; }
# A link to an optional package's library may dangle.
imported=$(find -L "$JAVA_HOME/lib" -maxdepth 1 -name 'lib*.so' -type f -exec nm -Du {} + | names)
contains JVM_LoadLibrary "$imported"
# Also some that only other updates import, or only later JDKs.
imported=$(names <<<"$imported JVM_IsThreadAlive JVM_ReferenceGet JVM_AOTEndRecording JVM_FindClassFromLoader")
equal "" "$(comm -23 <(echo "$imported") <(nm -D --defined-only "$BUILD/libjvm.so" | names))"
