#!/usr/bin/env bash
# A tool's attempt to attach gets a warning, and puts no thread dump into the program's output.
# cjvm only
# stress: no
# shellcheck source=tests/programs/support/check.sh
source "$HERE/../support/check.sh"

await() {
    until grep -q "$1" "$2"; do
        kill -0 "$pid"
        sleep 0.01
    done
}

mkfifo in
touch out errors
read -ra command <<<"$VM"
"${command[@]}" -cp "$CLASSES" Signalled wait <>in >out 2>errors &
pid=$!
trap 'kill -KILL $pid' EXIT
await ready out

touch ".attach_pid$pid"
kill -QUIT $pid
await 'trying to attach, which cjvm does not support' errors
equal ready "$(<out)"

touch -d '1 hour ago' ".attach_pid$pid"
kill -QUIT $pid
await 'Full thread dump' out
