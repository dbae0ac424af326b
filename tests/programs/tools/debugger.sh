#!/usr/bin/env bash
# A debugger written against JDI drives a program through the JDK's own JDWP agent.
source "$HERE/../support/check.sh"
"$JAVA_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -g -d debuggee "$HERE/debuggees/Ledger.java"
read -ra command <<<"$VM"
vm -cp "$CLASSES" DebuggerFeatures "${command[@]}"
