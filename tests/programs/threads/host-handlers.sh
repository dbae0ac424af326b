#!/usr/bin/env bash
# cjvm only
# Handlers that were there before the VM still get their signals, and may recover from a fault.
source "$HERE/../support/check.sh"

flags=(-I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" "$HERE/hindrances.c")
cc -shared -fPIC -o libhindrances.so "${flags[@]}"
hindered=(--enable-native-access=ALL-UNNAMED -Djava.library.path=. -cp "$CLASSES" Hindered)
grep -q '^CJVM_SANITIZE:[A-Z]*=.' "$BUILD/CMakeCache.txt" && exit 77 # A sanitizer must be loaded first.
equal "done" "$(HINDER=signals LD_PRELOAD=$PWD/libhindrances.so vm "${hindered[@]}" signals 2>&1)"
