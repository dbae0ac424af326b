#!/usr/bin/env bash
# The VM runs under ulimit -v and -d, and what does not fit there is a Java error or is refused with the reason.
# cjvm only
# shellcheck source=tests/programs/support/check.sh
source "$HERE/../support/check.sh"
[[ $VM == "$BUILD/cjvm" ]] && ! sanitized || exit 77

# under OPTION MEGABYTES COMMAND...
under() { (ulimit "$1" $(($2 << 10)) && CLASSPATH=$CLASSES "${@:3}"); }

vm -version 2>/dev/null # For this JDK there may be no snapshot yet.
for limit in -v -d; do
    for megabytes in 512 2048; do
        largest=$(under $limit $megabytes vm -XX:MaxRAM=64g -Xshare:on HeapProbe max)
        ((largest > megabytes / 5 && largest < megabytes / 2)) || fail "a heap of $largest MB under $limit $megabytes"
    done
    equal 'Java heap space' "$(under $limit 512 vm -Xmx64m -Xshare:on Exhaust heap)"
    equal 'Metaspace' "$(under $limit 512 vm -Xmx256m Exhaust classes)"
    equal 'more than 50 threads' "$(under $limit 512 vm -Xmx64m Exhaust threads)"
done
equal 700 "$(under -v 1024 vm -Xmx700m -Xshare:on HeapProbe max)"
equal 512 "$(under -v 1024 vm -Xmx512m -Xss32m HeapProbe max)"

# The heap comes before the snapshot's classes.
equal 270 "$(under -v 512 vm -Xmx270m HeapProbe max)"

# java refuses a heap that is larger than -v, and starts with one that is larger than -d.
under -v 512 exits 1 'ulimit -v or -d leaves room for -Xmx2' -Xmx1g HeapProbe max
largest=$(under -d 512 vm -Xmx4g HeapProbe max)
((largest > 200 && largest < 512)) || fail "a heap of $largest MB"
