# Agents in Java and in C are loaded into a running VM.
source "$HERE/../support/check.sh"
cc -shared -fPIC -D_GNU_SOURCE -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" -o libprobe.so "$HERE/probe.c"
printf '%s\n' 'Agent-Class: LateAgent' 'Can-Retransform-Classes: true' >manifest
"$JAVA_HOME/bin/jar" -J-XX:TieredStopAtLevel=1 cfm agent.jar manifest
program=(-Djdk.attach.allowAttachSelf -cp "$CLASSES" LateAgent)
equal 'unload 8' "$(vm "${program[@]}")"
exits 1 'Dynamic agent loading is not enabled' -XX:-EnableDynamicAgentLoading "${program[@]}"
