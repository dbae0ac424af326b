#!/usr/bin/env bash
# The default heap fits under ulimit -v and -d, and a heap that cannot is refused with the reason.
# cjvm only
# stress: no
# shellcheck source=tests/programs/support/check.sh
source "$HERE/../support/check.sh"

# The sanitizers reserve terabytes, so their builds start under no such limit.
(ulimit -v $((64 << 20)) && vm --help >/dev/null) || exit 77

for limit in -v -d; do
    equal 1024 "$(ulimit "$limit" $((5 << 20)) && vm -XX:MaxRAM=64g -cp "$CLASSES" HeapProbe max)"
done
ulimit -v $((5 << 20))
exits 1 'ulimit -v or -d allows 5120MB, and this heap needs 8192MB' -Xmx4g HeapProbe
