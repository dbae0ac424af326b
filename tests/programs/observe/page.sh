# cjvm only
# The recording's page in headless Chromium. page-test.js has the checks.
source "$HERE/../support/check.sh"
# shellcheck source=tests/programs/observe/lessons.bash
source "$HERE/lessons.bash"

# The page is the same on every JDK and with any flags, so once is enough.
[[ $VM == "$BUILD/cjvm" ]] && grep -qx "CJVM_JAVA_HOME:[A-Z]*=$JAVA_HOME" "$BUILD/CMakeCache.txt" || exit 77
browser=${CHROMIUM:-$(command -v chromium chromium-browser google-chrome | head -n 1)} || true
[[ $browser ]] || exit 77

record() { vm -cp "$CLASSES" -XX:SourcePath="$HERE" -Xrecord:"$1.html" "${@:2}" >"$1.out" 2>"$1.trace"; }

# stop NAME SIGNAL: records a program that waits until it gets the signal.
stop() {
    "$VM" -cp "$CLASSES" -Xrecord:"$1.html" WatchedWork wait &
    until [[ -e waiting ]]; do
        kill -0 $! || fail 'it has not waited'
        sleep 0.05
    done
    kill "-$2" $!
    wait $! 2>/dev/null || true
    rm -f waiting
}

run_lessons
record types -Xtrace WatchedWork types
record callback -Xtrace WatchedWork callback
record markup WatchedWork markup
record count -Xtrace WatchedWork count 1000
record churn -Xmn2m WatchedWork churn
vm -cp "$CLASSES" -Xrecord:nothing.html,Nobody WatchedWork native 2>/dev/null
stop terminated TERM
stop killed KILL
exits 1 'ends in .html' -Xrecord:Frames.java Frames
exits 1 'Cannot write the recording' -Xrecord:missing/run.html Frames

cp "$HERE/page-test.js" .
echo '<!DOCTYPE html><meta charset="utf-8"><body><script src="page-test.js"></script>' >test.html
as_root=()
((EUID != 0)) || as_root=(--no-sandbox)
timeout 250 "$browser" --headless "${as_root[@]}" --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --disable-dev-shm-usage --user-data-dir="$PWD/profile" \
    --allow-file-access-from-files --enable-logging=stderr --dump-dom "file://$PWD/test.html" >result 2>log ||
    fail "the browser failed: $(<log)"
equal '' "$(grep CONSOLE log || true)"
equal 'all passed' "$(sed -n 's/.*<title>\(.*\)<\/title>.*/\1/p' result)"
