#!/usr/bin/env bash
# Builds a JNI library, and runs the checks of JniCases against it.
source "$HERE/../support/check.sh"

cc -shared -fPIC -pthread -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" -o libcases.so "$HERE/jni_cases.c" -lm
echo 'not a library' >libdamaged.so
[[ $VM == */bin/java ]] || export DISTURB_ARITHMETIC=yes # Whether java undoes it depends on the JDK and the change.
vm -Xmx64m -Djava.library.path=. -cp "$CLASSES" JniCases
