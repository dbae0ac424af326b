# -javaagent and Launcher-Agent-Class: transformers, their order, and what an Instrumentation offers.
source "$HERE/../support/check.sh"
vm -cp "$CLASSES" ClassPathSamples
mkdir agents

pack() {
    printf '%s\n' 'Boot-Class-Path: absent ../chain.jar' "${@:2}" >manifest
    "$JAVA_HOME/bin/jar" -J-XX:TieredStopAtLevel=1 cfm "agents/$1" manifest
}
pack plain.jar 'Premain-Class: SampleAgent' 'Launcher-Agent-Class: SampleAgent' 'Main-Class: SampleAgent' "Class-Path: $CLASSES/"
pack capable.jar "Class-Path: $CLASSES/" 'Premain-Class: SampleAgent' 'Can-Retransform-Classes: true'

# The agent that can retransform goes last, wherever it stands.
equal text-3 "$(vm -javaagent:agents/capable.jar=text-2,text-3 -javaagent:agents/plain.jar=text-0,text-1 \
    -javaagent:agents/plain.jar=text-1,text-2 SampleAgent)"
equal text-9 "$(vm -jar agents/plain.jar)"
for share in auto off; do
    equal text-1 "$(vm -Xshare:$share -XX:MaxMetaspaceSize=8m -javaagent:agents/plain.jar=text-0,text-1 SampleAgent)"
done
exits 1 'Error opening zip file or JAR manifest missing : absent.jar' -javaagent:absent.jar SampleAgent
exits 1 'Failed to find Premain-Class manifest attribute in sealed.jar' -javaagent:sealed.jar SampleAgent

pack witness.jar "Class-Path: $CLASSES/" 'Premain-Class: LoadWitness'
mode=$(vm -javaagent:agents/witness.jar LoadWitness Check sun/launcher/LauncherHelper java/util/{Scanner,UUID,logging/Logger} \
    java/util/concurrent/ThreadPoolExecutor java/time/Instant java/sql/Date com/sun/tools/javac/util/List)
[[ $VM == *' -X'* ]] || contains sharing "$mode"
