# cjvm only
# -Xstats and -XX:MaxBytecodes.
source "$HERE/../support/check.sh"

figure() { vm -cp "$CLASSES" -Xstats "${@:2}" 2>&1 | sed -n "s/^cjvm: $1: //p" || true; }

few=$(figure 'bytecodes executed' WatchedWork count 10000)
many=$(figure 'bytecodes executed' WatchedWork count 30000)
equal 140000 $((many - few))
((few > 70000 && few < 100000)) || fail "booting has been counted: $few"
(($(figure 'bytecodes executed' WatchedWork threads) > 700000)) || fail 'another thread has not been counted'

# The counts repeat even with collections, which wake the library's own threads.
first=$(vm -cp "$CLASSES" -Xstats -Xmn2m WatchedWork churn 2>&1)
equal "$first" "$(vm -cp "$CLASSES" -Xstats -Xmn2m WatchedWork churn 2>&1)"
objects=$(sed -n 's/.*objects allocated: //p' <<<"$first")
((objects >= 200 && objects < 400)) || fail "200 arrays were $objects objects"
(($(sed -n 's/.*minor collections: //p' <<<"$first") >= 10)) || fail "too few collections: $first"

# The limit is exact.
exits 0 '' -cp "$CLASSES" -XX:MaxBytecodes="$few" WatchedWork count 10000
exits 124 'all that -XX:MaxBytecodes allows' -cp "$CLASSES" -XX:MaxBytecodes=$((few - 1)) WatchedWork count 10000
exits 124 $'Thread "main"\n\tat WatchedWork.count(WatchedWork.java:' -cp "$CLASSES" -XX:MaxBytecodes=100000 WatchedWork spin
exits 124 'Thread "other"' -cp "$CLASSES" -XX:MaxBytecodes=300000 WatchedWork threads
equal 100000 "$(figure 'bytecodes executed' -XX:MaxBytecodes=100000 WatchedWork spin)"
exits 1 'Improperly specified' -XX:MaxBytecodes=lots WatchedWork

# The compiler that the launcher runs on a source file is no part of the program.
if [[ $VM != *GCStress* ]]; then
    echo 'class Tiny { public static void main(String[] args) { int i = 1; } }' >Tiny.java
    (($(figure 'bytecodes executed' Tiny.java) < 10000)) || fail 'the compiler has been counted'
fi
