#!/usr/bin/env bash
# A debugger finds the same frames and local variables in hot code as in literal code, and its changes do the same.
# cjvm only
source "$HERE/../support/check.sh"
"$JAVA_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -g -d debuggee "$HERE/debuggees/Churn.java"
read -ra command <<<"$VM"
vm -cp "$CLASSES" RandomStops "${SEED:-1}" "${command[@]}" >hot
vm -cp "$CLASSES" RandomStops "${SEED:-1}" "${command[@]}" -Xliteral >literal
diff literal hot
contains 'high=34359738368 label="churn"' "$(<hot)"
