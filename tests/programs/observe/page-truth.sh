# cjvm only
# What the recording's page says is so. viewer/truth-test.js has the checks, which need no browser.
source "$HERE/../support/check.sh"
# shellcheck source=tests/programs/observe/pages.bash
source "$HERE/pages.bash"

record_course
for name in holders long garbage words collections values entering condition halt; do record "$name" Awkward "$name"; done
((JDK < 21)) || record virtual -XX:GCStress=2000 Awkward virtual
for seed in 1 2 3 4 5 6; do record "seed$seed" -Xseed:$seed -Xraces Awkward racing; done
record uncaught Awkward
record stressed -XX:GCStress=200 Awkward words
record opcodes,Every EveryOpcode
record patterned,SearchTree?Node SearchTree
record limited -XX:MaxBytecodes=100 SearchTree
record churn -Xmn2m WatchedWork churn
record_stopped terminated TERM

# A source that is newer than its class, and one that is older but has other lines.
mkdir touched shifted
cp "$HERE/course/Factorial.java" touched
touch -d '1 minute' touched/Factorial.java
{ printf '\n\n\n' && cat "$HERE/course/Factorial.java"; } >shifted/Factorial.java
touch -d yesterday shifted/Factorial.java
for name in touched shifted; do SOURCES=$name record "$name" Factorial; done

echo 'class Broken { int x = ; }' >Broken.java
record broken Broken.java
cat >Launched.java <<'END'
class Launched {
    public static void main(String[] args) {
        String result = java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().toString();
        System.out.println(result.contains("jdwp") ? result : "no debugger");
    }
}
END
record launched Launched.java

node "$HERE/viewer/truth-test.js"
