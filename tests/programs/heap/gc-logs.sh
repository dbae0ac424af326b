#!/usr/bin/env bash
# The logs of collections and classes have the formats that textbooks show and that log viewers read.
# cjvm only
# stress: 1000000000
# shellcheck source=tests/programs/support/check.sh
source "$HERE/../support/check.sh"

probe() { vm -Xms20m -Xmx20m -Xmn10m "${@:2}" -cp "$CLASSES" HeapProbe "$1"; }
has() { grep -Eq "^$1\$" "${2:-log}" || fail "no line matches [$1] in: $(cat "${2:-log}")"; }

change='[0-9]+K->[0-9]+K' seconds='[0-9]+\.[0-9]{7} secs'
probe 10 -verbose:gc >log
has "\[GC \(Allocation Failure\) $change\(19456K\), $seconds\]"
has "\[GC \(System.gc\(\)\) $change\(19456K\), $seconds\]"
has "\[Full GC \(System.gc\(\)\) $change\(19456K\), $seconds\]"
equal 3 "$(wc -l <log)"
contains '[Full GC (System.gc()) ' "$(probe verbose)"

probe 10 -XX:+PrintGCDetails -XX:+PrintTenuringDistribution >log
has "\[GC \(Allocation Failure\) \[Eden: 8[0-9]{3}K->0K\(8192K\)\] \[Survivor: $change\(1024K\)\] \[Tenured: $change\(10240K\)\] .*"
has "\[Full GC .* \[Metaspace: $change\([0-9]+K\)\], $seconds\]"
has 'Desired survivor size 524288 bytes, new threshold [0-9]+ \(max 15\)'
has '- age   1: +[0-9]+ bytes, +[0-9]+ total'
has ' def new generation   total 9216K, used [0-9]+K \[0x.*\)'
has '  eden space 8192K, +[0-9]+% used \[0x.*\)'
has ' tenured generation   total 10240K, used [0-9]+K \[0x.*\)'

uptime='\[[0-9]+\.[0-9]{3}s\]' pause='[0-9]+M->[0-9]+M\(19M\) [0-9]+\.[0-9]{3}ms'
probe 10 -Xlog:gc >log
has "$uptime\[info\]\[gc\] Using Serial"
has "$uptime\[info\]\[gc\] GC\(0\) Pause Young \(Allocation Failure\) $pause"
has "$uptime\[info\]\[gc\] GC\(2\) Pause Full \(System.gc\(\)\) $pause"
equal 4 "$(wc -l <log)"

probe 10 '-Xlog:gc*,gc+age=trace,gc+cpu=off' >log
has "$uptime\[info *\]\[gc,start *\] GC\(0\) Pause Young \(Allocation Failure\)"
has '.*\[gc,heap *\] GC\(0\) DefNew: [0-9]+K\(9216K\)->[0-9]+K\(9216K\) Eden: [0-9]+K\(8192K\)->0K\(8192K\) From: .*'
has '.*\[gc,heap *\] GC\(2\) Tenured: [0-9]+K\(10240K\)->[0-9]+K\(10240K\)'
has '.*\[trace\]\[gc,age *\] GC\(0\) - age   1: .*'
has '.*\[gc,heap,exit *\] Heap'
equal 0 "$(grep -c User= log)"

# A file keeps its predecessor, and rotates.
echo earlier >gc.log
equal '' "$(probe 1 -Xlog:gc:file=gc.log:time,pid)"
has '\[[0-9-]{10}T[0-9:.]{12}[+-][0-9]{4}\]\[[0-9]+\] Using Serial' gc.log
has earlier gc.log.0
probe 100 '-Xlog:gc*:small.log:none:filecount=2,filesize=1k'
equal 'small.log small.log.0 small.log.1' "$(echo small.log*)"
equal '' "$(probe 1 -Xlog:gc -Xlog:disable)"
equal '' "$(probe 1 -Xloggc:old:style.log -XX:+PrintGCDetails)"
has '.*\[gc,heap *\] GC\(0\) DefNew: .*' old:style.log
contains 'Pause Full' "$(probe 1 -Xlog)"

probe unload -verbose:class >log
has "$uptime\[info\]\[class,load\] java.lang.Object source: jrt:/java.base"
has ".*\[class,load\] HeapProbe source: file:.*"
has '.*\[class,unload\] unloading class Garbage 0x[0-9a-f]{16}'

exits 0 "nothing is logged under 'safepoint'" -Xlog:gc,safepoint -version
exits 1 "Invalid level 'loud'" -Xlog:gc=loud -version
exits 1 "Invalid decorator 'bogus'" -Xlog:gc::bogus -version
exits 1 'Unsupported log output type: bad=x' -Xlog:gc:bad=x -version
exits 1 "Invalid option 'filecount'" -Xlog:gc:x.log::filecount=many -version
exits 1 "Error opening log file 'no/such'" -Xlog:gc:file=no/such -version
