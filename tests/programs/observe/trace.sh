# cjvm only
# -Xtrace: what it prints, and which methods it covers.
source "$HERE/../support/check.sh"

trace() { vm -cp "$CLASSES" -XX:SourcePath="$HERE" "$@" 2>&1 || true; }
lacks() { [[ $2 != *"$1"* ]] || fail "did not expect [$1] in [$2]"; }

# Each line has javap's text, and then the typed slots as they are afterwards.
out=$(trace -Xtrace:WatchedWork.types WatchedWork types)
locals='locals [0=long 3, 2=float 1.5, 3=double 0.1, 5=String@2 "a\"\n\u001b[31m"'
contains '== thread "main"' "$out"
contains "-> push frame WatchedWork.types(JFDLjava/lang/String;)V, called by WatchedWork.main, at depth 2  $locals]" "$out"
contains ')  int[] pair = {1, 2};' "$out"
contains "stack [int[]@3, int 1, int 2, double 45.0]  $locals, 6=int[]@3]" "$out"
contains 'stack [int[]@3, int 1, int 47]' "$out"
contains '<- pop frame WatchedWork.types' "$out"
lacks $'\033' "$out"
equal "$("$JAVA_HOME/bin/javap" -J-XX:TieredStopAtLevel=1 -c -cp "$CLASSES" WatchedWork |
    sed -En '/void types/,/: return$/s/^ +([0-9]+: )/\1/p')" "$(sed -En 's/ +stack \[.*//; s/^ +([0-9]+: )/\1/p' <<<"$out")"

# A library call is one step, but what it calls back is shown, and so is an exception's way through it.
out=$(trace -Xtrace WatchedWork callback)
grep -q 'push frame WatchedWork.invert(I)V, called by .*forEach' <<<"$out" || fail "no callback in [$out]"
contains '*  resolve #' "$out"
contains '"/ by zero" at 2 in WatchedWork.invert: search its exception table, which is empty
       !  no handler in WatchedWork.invert
<- pop frame WatchedWork.invert' "$out"
contains '!  caught: from 0 to ' "$out"
equal 'WatchedWork.callback WatchedWork.invert WatchedWork.main' \
    "$(sed -En 's/^-> push frame ([^(]*).*/\1/p' <<<"$out" | sort -u | xargs)"
equal "$(grep -c '^-> push' <<<"$out")" "$(grep -c '^<- pop' <<<"$out")"

out=$(trace '-Xtrace:java.util.*' WatchedWork callback)
contains 'push frame List.of(' "$out"
lacks 'push frame WatchedWork' "$out"

out=$(trace -Xtrace WatchedWork native)
contains '-> push native frame System.nanoTime()J, at depth 2; the PC is undefined  locals []
<- pop native frame System.nanoTime
   back in WatchedWork.main at ' "$out"

contains '// Method java/lang/System.exit:(I)V
       *  the VM exits' "$(trace -Xtrace WatchedWork exit)"
contains 'no method that matches has run' "$(trace -Xtrace:Nobody WatchedWork native)"

# Only a terminal gets colours.
if command -v script >/dev/null; then
    contains $'\033[32m-> push frame' "$(TERM=xterm NO_COLOR='' script -qc "$VM -cp '$CLASSES' -Xtrace WatchedWork native" /dev/null </dev/null)"
fi
