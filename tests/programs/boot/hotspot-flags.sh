#!/usr/bin/env bash
# Every flag that this JDK's own VM lists is accepted, with the value that it has there.
# cjvm only
# shellcheck source=tests/programs/support/check.sh
source "$HERE/../support/check.sh"

"$JAVA_HOME/bin/java" -Xmx64m -XX:+UnlockDiagnosticVMOptions -XX:+UnlockExperimentalVMOptions -XX:+PrintFlagsFinal \
    -version 2>/dev/null |
    awk '$1 == "bool" { print "-XX:" ($4 == "true" ? "+" : "-") $2; next }
         $3 == "=" { print "-XX:" $2 "=" ($1 ~ /^ccstr/ ? "" : $4) }' >flags
equal 1 $(($(wc -l <flags) > 500))
exits 0 accepted @flags -XX:-PrintFlagsFinal -cp "$CLASSES" Echo accepted
