#!/usr/bin/env bash
# Each flag that sizes the heap or steers the collector does what it says.
# cjvm only
# stress: 1000000000
# shellcheck source=tests/programs/support/check.sh
source "$HERE/../support/check.sh"

probe() { vm "${@:2}" -cp "$CLASSES" HeapProbe "$1"; }

equal 64 "$(probe max -Xmx64m)"
equal 256 "$(probe max -XX:MaxRAM=1g)"
equal 100 "$(probe max -XX:MaxRAM=200m -XX:MaxRAMPercentage=50)"
equal 300 "$(probe max -XX:MaxRAM=200m -Xms300m)"
equal 64 "$(probe max -XX:MaxRAM=128m)"
equal 126 "$(probe max -XX:MaxRAM=256m)"
equal 80 "$(probe max -XX:MaxRAM=100m -XX:MinRAMPercentage=80)"
equal 40 "$(probe max -mx40m -ms20m -ss1m)"
equal 32752 "$(probe max -Xmx32g)"
equal 32752 "$(probe max -Xmx1t)"

# Eden, a survivor space and the old generation, in kilobytes: committed/maximum.
equal '8192/8192 1024/1024 10240/10240' "$(probe sizes -Xms20m -Xmx20m -Xmn10m)"
equal '8192/8192 1024/1024 40960/92160' "$(probe sizes -Xms50m -Xmx100m -Xmn10m)"
equal '8192/16384 1024/2048 20480/40960' "$(probe sizes -Xms30m -Xmx60m)"
equal '8192/8192 1024/1024 30720/30720' "$(probe sizes -Xms40m -Xmx40m -XX:NewRatio=3)"
equal '6144/6144 3072/3072 24576/24576' "$(probe sizes -Xms36m -Xmx36m -XX:SurvivorRatio=2)"
equal '8192/32768 1024/4096 20480/61440' "$(probe sizes -Xms30m -Xmx100m -XX:NewSize=10m -XX:MaxNewSize=40m)"

equal 16 "$(probe age -Xmn10m)"
equal 3 "$(probe age -Xmn10m -XX:MaxTenuringThreshold=2)"
equal 1 "$(probe age -Xmn10m -XX:MaxTenuringThreshold=0)"
equal 0 "$(probe age -Xmn10m -XX:PretenureSizeThreshold=100k)"

equal '' "$(probe 1 -verbose:gc -XX:+DisableExplicitGC)"
exits 1 'java.lang.OutOfMemoryError: Java heap space' -Xmx8m -cp "$CLASSES" HeapProbe fill
exits 3 'Terminating due to java.lang.OutOfMemoryError: Java heap space' \
    -Xmx8m -XX:+ExitOnOutOfMemoryError -cp "$CLASSES" HeapProbe fill
exits 3 'Terminating due to' -Xmx8m -XX:+CrashOnOutOfMemoryError -cp "$CLASSES" HeapProbe fill
if [[ $VM != *GCStress* ]]; then # Verifying the heap would count as the program's time.
    equal 'GC overhead limit exceeded' "$(probe thrash -Xmx16m)"
    equal survived "$(probe thrash -Xmx16m -XX:-UseGCOverheadLimit)"
fi
contains '[Full GC (Metadata GC Threshold) ' "$(probe define -verbose:gc -XX:MetaspaceSize=1m)"
equal 0 "$(probe define -verbose:gc -XX:MetaspaceSize=1g | grep -c Metadata)"
vm -XX:MaxDirectMemorySize=10m -cp "$CLASSES" DirectBuffers 10485760

exits 1 'Too small maximum heap' -Xmx1m HeapProbe
exits 1 'Too small initial heap' -Xms1k HeapProbe
exits 1 'Initial heap size set to a larger value than the maximum heap size' -Xms128m -Xmx64m HeapProbe
exits 1 'Invalid young gen ratio' -XX:NewRatio=0 HeapProbe
exits 1 "Improperly specified VM option 'SurvivorRatio=0'" -XX:SurvivorRatio=0 HeapProbe
equal 8 "$(probe max -Xmx8m -Xmn1g)"
equal 8 "$(probe max -Xmx8m -Xmn1k)"
