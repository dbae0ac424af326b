# shellcheck shell=bash
# What the tests of the recording's page share. They are skipped without Node, and with other flags than the usual.
[[ $VM == "$BUILD/cjvm" ]] && command -v node >/dev/null || exit 77

compile() { "$JAVA_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -g -cp "$CLASSES" -d classes "$@"; }

# record NAME[,PATTERN] ARGUMENT...: leaves NAME.html, NAME.out and NAME.trace.
record() {
    local name=${1%%,*}
    vm -cp "classes:$CLASSES" -XX:SourcePath="${SOURCES:-$HERE/course:$HERE}" -Xrecord:"$name.html${1#"$name"}" "${@:2}" \
        >"$name.out" 2>"$name.trace" || echo "status $?" >>"$name.out"
}

# Records each program of the course under its own name.
record_course() {
    local file name
    compile -Xlint:all -Werror "$HERE"/course/*.java
    for file in "$HERE"/course/*.java; do
        name=$(basename "$file" .java)
        [[ $name == Awkward ]] || record "$name" "$name"
    done
}

# record_stopped NAME SIGNAL: records a program that waits until it gets the signal.
record_stopped() {
    "$VM" -cp "$CLASSES" -Xrecord:"$1.html" WatchedWork wait &
    until [[ -e waiting ]]; do
        kill -0 $! || fail 'it has not waited'
        sleep 0.05
    done
    kill "-$2" $!
    wait $! 2>/dev/null || true
    rm -f waiting
}
