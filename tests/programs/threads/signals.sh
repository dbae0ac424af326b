# How a program ends, and the thread dump. The main thread is in a read when the signals come.
source "$HERE/../support/check.sh"

equal $'last\nhook' "$(vm -cp "$CLASSES" Signalled outlive)"
exits 7 hook -cp "$CLASSES" Signalled exit

await() {
    until grep -q "$1" out; do
        kill -0 "$pid"
        sleep 0.01
    done
}

mkfifo in
touch out
read -ra command <<<"$VM"
env --default-signal --block-signal=TERM "${command[@]}" -cp "$CLASSES" Signalled wait <>in >out &
pid=$!
trap 'kill -KILL $pid 2>/dev/null || true' EXIT
await ready
kill -QUIT $pid
await 'Found 2 deadlocks.'
kill -TERM $pid
status=0
wait $pid || status=$?
equal 143 $status
equal hook "$(tail -n 1 out)"

dump=$(sed -E 's/0x[0-9a-f]{16}/ADDRESS/g' out)
contains 'Full thread dump' "$dump"
grep -Eq '^"t0" #[0-9]+ .*daemon prio=5 os_prio=0 cpu=[0-9.]+ms .* waiting for monitor entry' out
contains $'   java.lang.Thread.State: BLOCKED (on object monitor)\n\tat ThreadBean.both(ThreadBean.java:' "$dump"
contains $'\t- waiting to lock <ADDRESS> (a [J)\n\t- locked <ADDRESS> (a [I)' "$dump"
contains $'\t- parking to wait for  <ADDRESS> (a java.util.concurrent.locks.ReentrantLock$NonfairSync)' "$dump"
contains $'"t0":\n  waiting to lock monitor ADDRESS (object ADDRESS, a [J),\n  which is held by "t1"' "$dump"
contains $'"t3":\n  waiting for ownable synchronizer ADDRESS' "$dump"
