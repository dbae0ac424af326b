# What the tests of attaching share.
# shellcheck source=tests/programs/support/check.sh
source "$HERE/../support/check.sh"

await() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "it never came true that $*"
        kill -0 "$pid"
        sleep 0.01
    done
}

# admit ARGUMENT...: starts Patient on the VM, and sets pid, socket and counters.
admit() {
    local command
    read -ra command <<<"$VM"
    rm -f in
    mkfifo in
    : >out
    "${command[@]}" -cp "$CLASSES" "$@" <>in >out &
    pid=$!
    # shellcheck disable=SC2034
    socket=/tmp/.java_pid$pid counters=/tmp/hsperfdata_$(id -un)/$pid
    trap 'kill $pid' EXIT
    await grep -q ready out
}

# Ends it, and checks that it has left no file.
discharge() {
    echo >in
    wait "$pid"
    trap - EXIT
    [[ ! -e $socket && ! -e $counters ]] || fail 'a file is left'
}

# One of the JDK's own tools, on the JDK's own VM.
tool() { "$JAVA_HOME/bin/$1" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC "${@:2}"; }
