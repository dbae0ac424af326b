#!/usr/bin/env bash
# Builds a JNI library, and runs the checks of JniCases against it.
source "$HERE/../support/check.sh"

cc -shared -fPIC -pthread -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" -o libcases.so "$HERE/jni_cases.c"
echo 'not a library' >libdamaged.so
vm -Xmx64m -Djava.library.path=. -cp "$CLASSES" JniCases
