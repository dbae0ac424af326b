#!/usr/bin/env bash
# When the files by which tools find a VM are made and removed.
# cjvm only
# shellcheck source=tests/programs/tools/patient.bash
source "$HERE/patient.bash"

# SIGQUIT asks for the socket only if a tool has just made its file. Otherwise it asks for a dump.
admit -XX:+PrintClassHistogram Patient
touch -d '1 hour ago' ".attach_pid$pid"
kill -QUIT "$pid"
await grep -q '^Total' out
contains 'Full thread dump' "$(<out)"
[[ ! -e $socket ]] || fail 'a socket that nobody asked for'
touch ".attach_pid$pid"
kill -QUIT "$pid"
await test -S "$socket"
await test -e "$counters"
equal 1 "$(grep -c 'Full thread dump' out)"
discharge

# The next VM removes what a killed one has left. A java that starts in between takes the counters, by which the socket is
# found, so this may need another try.
is_swept() {
    admit -XX:+StartAttachListener Patient
    await test -e "$counters"
    kill -KILL "$pid"
    wait "$pid" || true
    local left=("$socket" "$counters")
    admit -Xrs Patient
    await test -S "$socket"
    await test ! -e "${left[1]}"
    discharge
    ! rm "${left[0]}" 2>/dev/null
}
for ((tries = 1; ; tries++)); do
    is_swept && break
    ((tries < 10)) || fail 'the socket of a killed VM stays'
done

admit -XX:+DisableAttachMechanism -XX:-UsePerfData Patient
touch ".attach_pid$pid"
kill -QUIT "$pid"
await grep -q 'Full thread dump' out
[[ ! -e $socket && ! -e $counters ]] || fail 'a file that was turned off'
discharge

# A VM whose heap is full still gives its stacks.
admit -Xmx8m -XX:+StartAttachListener Patient full
test -S "$socket"
contains 'at Patient.main' "$(tool jstack "$pid")"
discharge

# Nor does a crash leave anything.
ulimit -c 0
output=$(vm -XX:+StartAttachListener '-XX:OnError=echo /tmp/.java_pid%p' -cp "$CLASSES" Signalled crash 2>/dev/null || true)
socket=$(grep '^/tmp/.java_pid' <<<"$output")
[[ ! -e $socket ]] || fail 'a crash has left its socket'
