# One seed gives one run, however its code is translated and whatever watches it.
# cjvm only
# stress: 1000000000
source "$HERE/../support/seeds.sh"

outputs=()
for seed in 1 2 3 4; do
    expected=$(run Replayed.everything -Xseed:$seed)
    outputs+=("$expected")
    for flags in -Xmn1m -Xliteral -Xraces -Xshare:off; do
        equal "$expected" "$(run Replayed.everything -Xseed:$seed $flags 2>/dev/null)"
    done
done
equal "$expected" "$(run Replayed.everything -Xseed:4 -Xtrace:Cases.together 2>/dev/null | tail -3)"
equal "$expected" "$(run Replayed.everything -Xseed:4 -Xrecord:run.html,Cases.together 2>/dev/null)"

# Nor does the machine matter: its processors, or whether the class cache is absent, empty or warm.
processor=$(taskset -cp $$ | sed 's/.*[ ,-]//')
equal "$expected" "$(VM="taskset -c $processor $VM" run Replayed.everything -Xseed:4)"
mkdir classes && cp "$CLASSES"/{Cases,Replayed}*.class classes
vm -m jdk.jartool/sun.tools.jar.Main cf cases.jar -C classes .
cached() {
    vm -XX:CacheDirectory="$1" -XX:+PrintClassCache -Xshare:off "${@:2}" -cp cases.jar Cases Replayed.everything 2>errors
    await_save "$1"
}
equal "$expected" "$(cached /dev/null -Xseed:4)"
equal "$expected" "$(cached cache -Xseed:4)"
cached cache >/dev/null
equal "$expected" "$(cached cache -Xseed:4)"
grep -q '^cjvm: [1-9][0-9]* of .* came from the class cache' errors || fail "the cache is not warm: $(<errors)"

contains '2030-01-01T00:' "$expected"
for field in 1 2; do
    equal 4 "$(for output in "${outputs[@]}"; do sed -n ${field}p <<<"$output"; done | sort -u | wc -l)"
done

for name in queues locks futures parallelStreams spinsForSleeper; do
    expected=$(vm -Xseed:5 -cp "$CLASSES" Cases Sound.$name clock)
    equal "$expected" "$(vm -Xseed:5 -Xraces -Xtrace:Nothing -cp "$CLASSES" Cases Sound.$name clock 2>/dev/null)"
done

[[ $(run Replayed.secure -Xseed:1) != "$(run Replayed.secure -Xseed:1)" ]] || fail 'SecureRandom repeats'
is_sound Replayed.heldUp

# The search finds the same seed on any number of processors, and a replay fails under -Xtrace too.
found=$(run Faulty.sharedMap -Xexplore -XX:ExploreProcesses=1 2>&1) || true
equal "$found" "$(run Faulty.sharedMap -Xexplore -XX:ExploreProcesses=5 2>&1)"
contains 'is preempted at Faulty.lambda' "$found"
exits 1 'the fault has shown' "${found##* }" -Xtrace:Faulty -cp "$CLASSES" Cases Faulty.sharedMap
