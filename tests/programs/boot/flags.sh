#!/usr/bin/env bash
# The -XX flags: how they are listed, read from files, and obeyed.
# shellcheck source=tests/programs/support/check.sh
source "$HERE/../support/check.sh"
export CLASSPATH=$CLASSES

# final NAME OPTION...: the type, value and origin that -XX:+PrintFlagsFinal shows.
final() {
    vm "${@:2}" -XX:+PrintFlagsFinal -version 2>/dev/null | sed -nE "s/^ *(\w+) $1 += (\S*) .* (\{[a-z ]+\})\$/\1 \2 \3/p"
}
equal 'size_t 67108864 {command line}' "$(final MaxHeapSize -Xmx64m)"
equal 'size_t 268435456 {ergonomic}' "$(final MaxHeapSize -XX:MaxRAM=1g)"
equal 'size_t 18446744073709551615 {default}' "$(final MaxMetaspaceSize)"
equal 'double 12.500000 {command line}' "$(final MaxRAMPercentage -XX:MaxRAMPercentage=12.5)"
equal 'intx 512 {command line}' "$(final ThreadStackSize -Xss512k)"
equal 'bool true {environment}' "$(JAVA_TOOL_OPTIONS=-XX:+DisableExplicitGC final DisableExplicitGC)"
contains '-XX:+DisableExplicitGC ' "$(vm -XX:+DisableExplicitGC -XX:+PrintCommandLineFlags Echo)"
contains ' -XX:MaxHeapSize=67108864 ' "$(vm -Xmx64m -XX:+PrintCommandLineFlags Echo)"
contains "VM option 'NewRatio=3'" "$(vm -XX:+PrintVMOptions -XX:NewRatio=3 Echo)"
equal 2 "$(vm -XX:NewRatio=3 -XX:+PrintFlagsInitial Absent | awk '$2 == "NewRatio" { print $4 }')"

printf '%s\r\n' '-Da="b c#"' -Dd=e >options
equal 'b c#|f' "$(vm -XX:VMOptionsFile=options -Dd=f Echo '?a' '?d')"
echo -XX:VMOptionsFile=loop >loop
exits 1 'may not refer to' -XX:VMOptionsFile=loop Echo
printf '# Comment\n+DisableExplicitGC\n' >flags
equal 'bool true {config file}' "$(final DisableExplicitGC -XX:Flags=flags)"

equal 'true false false' "$(vm FlagEffects)"
equal 'false false true' "$(vm -XX:-StackTraceInThrowable -XX:AutoBoxCacheMax=1000 FlagEffects)"
equal 'true true false' "$(vm -XX:+UnlockDiagnosticVMOptions -XX:+ShowHiddenFrames FlagEffects)"

# The commands run once, in order, and before the error is thrown.
output=$(vm -Xmx16m '-XX:OnOutOfMemoryError=echo %p; echo 100%%' '-XX:OnOutOfMemoryError=echo last' FlagEffects fill)
equal "$(printf '%s\n' "${output##* }" 100% last "caught twice in ${output##* }")" "$(grep -v '[#"]' <<<"$output")"
exits 3 $'\nfirst\nTerminating' -Xmx16m -XX:+ExitOnOutOfMemoryError '-XX:OnOutOfMemoryError=echo first' FlagEffects fill
vm -Xmx16m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpGzipLevel=1 FlagEffects fill >/dev/null
gunzip java_pid*.hprof.gz
equal 'JAVA PROFILE 1.0.2' "$(head -c 18 java_pid*.hprof)"
ulimit -c 0
contains $'\ncrashed' "$(vm '-XX:OnError=echo crashed' Signalled crash 2>&1 || true)"
