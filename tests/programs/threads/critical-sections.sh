#!/usr/bin/env bash
# cjvm only
# stress: 50000
# A collection waits for a JNI critical section. Stack traces and the end of the program wait for neither.
source "$HERE/../support/check.sh"

flags=(-I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" "$HERE/hindrances.c")
cc -shared -fPIC -o libhindrances.so "${flags[@]}"
hindered=(--enable-native-access=ALL-UNNAMED -Djava.library.path=. -cp "$CLASSES" Hindered)
equal "done" "$(vm "${hindered[@]}" return)"
equal "done" "$(vm "${hindered[@]}" exit)"
