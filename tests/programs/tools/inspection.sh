#!/usr/bin/env bash
# A JVMTI agent in C reads stacks and locals, suspends threads, and hears of fields, exceptions and monitors.
source "$HERE/../support/check.sh"
cc -shared -fPIC -D_GNU_SOURCE -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" -o libinspector.so "$HERE/inspector.c"
vm -agentpath:"$PWD/libinspector.so" -cp "$CLASSES" Inspected
