#!/usr/bin/env bash
# The JDK's jps, jstack, jmap, jinfo, jcmd and jstat look into a running VM.
# shellcheck source=tests/programs/tools/patient.bash
source "$HERE/patient.bash"

admit -Xmx64m -XX:+UseSerialGC -XX:+DisableExplicitGC -Dcolour=green Patient
await test -e "$counters"
contains " Patient " "$(tool jps -v | grep "^$pid .* -Dcolour=green")"
contains $'Locked ownable synchronizers:\n\t- <0x' "$(tool jstack -l "$pid")"
equal '600 600' "$(stat -c %a "$socket" "$counters" | xargs)"
equal 1234 "$(tool jmap -histo:live "$pid" | awk '$4 ~ /^Patient.Pill$/ { print $2 }')"
contains 'Heap dump file created' "$(tool jmap "-dump:live,gz=1,file=heap.gz" "$pid")"
equal 'JAVA PROFILE 1.0.2' "$(gunzip <heap.gz >heap && head -c 18 heap)"
equal -XX:MaxHeapSize=67108864 "$(tool jinfo -flag MaxHeapSize "$pid")"

# Something has cleaned /tmp.
rm "$socket"
printf '%s\n' 'VM.set_flag HeapDumpPath "a b"' VM.flags VM.system_properties VM.command_line GC.run >commands
output=$(tool jcmd "$pid" -f commands)
for part in '-XX:HeapDumpPath=a b ' $'\ncolour=green\n' $'\njava_command: Patient\n'; do contains "$part" "$output"; done

# The histogram, the dump and GC.run have each collected.
equal '1 true' "$(tool jstat -gc "$pid" | awk 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
    NR == 2 { print ($at["FGC"] >= 3), ($at["OU"] > 0 && $at["OU"] < $at["OC"] && $at["EC"] > $at["S0C"] ? "true" : "false") }')"
equal ready "$(<out)"
discharge
