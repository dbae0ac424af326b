#!/usr/bin/env bash
# Threads whose classes are redefined at random compute the same in hot code, in literal code and on java.
# cjvm only
# stress: 20000
# shellcheck source=tests/programs/tools/editions.bash
source "$HERE/editions.bash"
"$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 "${agent[@]}" RandomRedefinitions "${SEED:-1}" >expected
equal 16 "$(sort -u expected | wc -l)"
vm "${agent[@]}" RandomRedefinitions "${SEED:-1}" | diff expected -
vm -Xliteral "${agent[@]}" RandomRedefinitions "${SEED:-1}" | diff expected -
