#!/usr/bin/env bash
# A debugger works on a run that has a seed, and so does redefinition.
# cjvm only
# stress: 20000
# shellcheck source=tests/programs/tools/editions.bash
source "$HERE/editions.bash"
"$JAVA_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -g -d debuggee "$HERE"/debuggees/*.java
read -ra command <<<"$VM"
vm -cp "$CLASSES" DebuggerFeatures "${command[@]}" -Xseed:1 -XX:-PrintWarnings
vm -cp "$CLASSES" RandomStops 1 "${command[@]}" >expected
vm -cp "$CLASSES" RandomStops 1 "${command[@]}" -Xseed:2 -XX:-PrintWarnings | diff expected -

vm "${agent[@]}" RandomRedefinitions 1 >expected
vm -Xseed:3 "${agent[@]}" RandomRedefinitions 1 | diff expected -

# A race is reported at the lines of the version that ran.
vm -Xraces "${agent[@]}" RacingEditions 2>races && fail 'no race was found'
equal '12 7012' "$(sed -En 's/.*Subject.call\(RacingEditions.java:([0-9]+)\)/\1/p' races | uniq | xargs)"
