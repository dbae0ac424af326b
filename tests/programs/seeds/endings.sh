# How a run with a seed ends, what it says, and how it gets on with the world outside.
# cjvm only
# stress: 1000000000
source "$HERE/../support/seeds.sh"

ends() { exits "$1" "$2" "${@:4}" -cp "$CLASSES" Cases "$3"; }

ends 67 '"main" waits for "Thread-0" to end' Replayed.forgottenLatch -Xseed:1
ends 67 '"Thread-0" waits for a java.util.concurrent.CountDownLatch' Replayed.forgottenLatch -Xseed:1
ends 67 'only timers still run' Replayed.deadlockUnderTimer -Xseed:1
ends 67 'NonfairSync, which "Thread-1" holds' Faulty.philosophers -Xexplore
ends 124 '"main" is running' Replayed.livelock -Xseed:1 -XX:MaxSteps=100k
ends 124 'failed, with too many steps' Replayed.livelock -Xexplore -XX:MaxSteps=100k
equal spinning "$(run Replayed.livelock -Xexplore -XX:MaxSteps=100k 2>/dev/null)"
ends 0 '' Replayed.spinsForAnHour -Xseed:1:strict
ends 3 'failed, with status 3' Faulty.exitStatus -Xexplore

# An exception that ends another thread fails only a strict run.
ends 0 'the fault has shown' Replayed.uncaught -Xseed:1
ends 1 'the fault has shown' Replayed.uncaught -Xseed:1:strict
ends 1 '-Xseed:7:none' Replayed.uncaught -Xexplore -Xseed:7

ends 66 'data race on the static field Replayed.total' Replayed.raceInLoop -Xraces
ends 66 'data race on element 5 of an array, long[8]' Faulty.sharedElement -Xraces
output=$(run Replayed.raceInLoop -Xraces 2>&1) || true
equal 1 "$(grep -c 'data race' <<<"$output")"
contains 'by "Thread-0"' "$output"
contains 'by "Thread-1"' "$output"

for name in socket process; do
    output=$(run Replayed.$name -Xseed:1 2>&1)
    contains 'got 7' "$output"
    equal 1 "$(grep -c 'may not repeat' <<<"$output")"
done
equal 'got 7' "$(run Replayed.process -Xseed:1 -XX:-PrintWarnings 2>&1)"
ends 0 'these runs may not repeat' Replayed.process -Xexplore:2
echo a >input
ends 0 '3 runs passed' Replayed.input -Xexplore:3 <input
ends 0 '20 runs passed' Replayed.exclusiveFile -Xexplore:20 -XX:ExploreProcesses=1

for seed in '' x 1: 1:0.1 '1:0.1.2,' 1:0.1+250001 18446744073709551616; do exits 1 'Invalid seed' -Xseed:$seed -version; done
exits 1 'Invalid number of runs' -Xexplore:0 -version
exits 1 'Give them with the -Xseed' -Xexplore -Xtrace -version
ends 0 '' Sound.waitAndNotify -Xseed:1:9.1.9,0.1.7,0.2+5
