#!/usr/bin/env bash
# stress: 50000
# The VM works without the membarrier system call, from its start or from any later time.
source "$HERE/../support/check.sh"

flags=(-I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" "$HERE/hindrances.c")
cc -shared -fPIC -o libhindrances.so "${flags[@]}"
hindered=(--enable-native-access=ALL-UNNAMED -Djava.library.path=. -cp "$CLASSES" Hindered)
cc -o without "${flags[@]}"
./without true || exit 77 # This system has no seccomp.
equal "done" "$(VM="./without $VM" vm "${hindered[@]}" fence)"
equal "done" "$(vm "${hindered[@]}" forbid)"
