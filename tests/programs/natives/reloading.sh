#!/usr/bin/env bash
# The bindings of native methods go with their class, so a program may bind more of them than fit at once.
source "$HERE/../support/check.sh"

cc -shared -fPIC -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" -o libreloading.so "$HERE/reloading.c"
vm -Djava.library.path=. -cp "$CLASSES" NativeReloading
