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

# The next VM removes what a killed one has left.
kill -KILL "$pid"
wait "$pid" || true
left=("$socket" "$counters")
admit -Xrs Patient
await test ! -e "${left[0]}" -a ! -e "${left[1]}"
await test -S "$socket"
discharge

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
