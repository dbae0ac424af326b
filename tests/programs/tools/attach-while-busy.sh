#!/usr/bin/env bash
# Commands are answered while the heap is being collected, and one that meets the VM's end neither holds it up nor leaves a file.
# cjvm only
# stress: 20000
# shellcheck source=tests/programs/tools/patient.bash
source "$HERE/patient.bash"

for ending in return exit halt; do
    admit -Xmx16m -XX:+StartAttachListener Restless
    vm -cp "$CLASSES" Pesterer "$socket" in $ending
    wait "$pid"
    trap - EXIT
    [[ ! -e $socket && ! -e $counters ]] || fail 'a file is left'
done
