#!/usr/bin/env bash
# A promotion that fails is followed by a full collection, and loses nothing.
# cjvm only
# stress: 1000000000
# shellcheck source=tests/programs/support/check.sh
source "$HERE/../support/check.sh"

# With so rare a GCStress the collections are the program's own, but the heap is poisoned and verified.
for flag in -Dplain -XX:GCStress=1000000000; do
    vm -Xms16m -Xmx16m -Xmn12m -verbose:gc "$flag" -cp "$CLASSES" Bursts >log
    failures=$(grep -c 'promotion failed' log)
    ((failures >= 3)) || fail "only $failures promotions failed"
    equal "$failures" "$(grep -A1 'promotion failed' log | grep -c '^\[Full GC')"
done
