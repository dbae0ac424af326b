# A JVMTI agent in C: how it is loaded, the phases, and the functions and events that are not a debugger's.
source "$HERE/../support/check.sh"
cc -shared -fPIC -D_GNU_SOURCE -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" -o libprobe.so "$HERE/probe.c"
mkdir boot
cp "$CLASSES/Probed\$Booted.class" boot

# The numbers are phases, class statuses and kinds of resource.
expected='hook of Object 2
start 6
init 4
hook
load 0
prepare 3
hook
prepare 3
exhausted 3 Java heap space
death 4
unload 8'
program=(-Xlog:disable -Xmx64m -Dprobed=given -cp "$CLASSES" Probed)
equal "$expected" "$(vm -agentpath:"$PWD/libprobe.so=a=b,c" "${program[@]}")"
equal "$expected" "$(LD_LIBRARY_PATH=$PWD vm -agentlib:probe=a=b,c "${program[@]}" exit)"

exits 1 'agent library failed' -agentpath:"$PWD/libprobe.so=refuse" -version
exits 1 'Could not find agent library absent on the library path' -agentlib:absent -version
exits 1 'Could not find agent library /absent.so in absolute path' -agentpath:/absent.so -version
if [[ $VM == */cjvm* ]]; then # JDK 25's java crashes.
    exits 1 'Could not find Agent_OnLoad function in the agent library: zip' -agentlib:zip -version
fi
