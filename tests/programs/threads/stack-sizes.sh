# cjvm only
# The depth of a recursion follows -Xss, is the same on every run, and is at least java's.
source "$HERE/../support/check.sh"

depth() { vm "${@:2}" -cp "$CLASSES" StackDepths "$1"; }
in_thread() { vm "${@:2}" -cp "$CLASSES" StackDepths thread "$1"; }

usual=$(depth main)
equal "$usual" "$(depth main)"
for flag in -Xss1048576 -Xss1024k -Xss1024K -Xss1m -Xss1M -XX:ThreadStackSize=1024; do
    equal "$usual" "$(depth main "$flag")"
done

small=$(depth main -Xss256k)
equal 1 $(($(depth main -Xss64k) * 3 < small))
equal 1 $((small * 3 < usual && usual < small * 5))
equal 1 $((small >= $("$JAVA_HOME/bin/java" -Xint -Xss256k -cp "$CLASSES" StackDepths main)))

equal "$(in_thread 0 -Xss256k)" "$(in_thread 262144)"
equal 1 $(($(in_thread 8388608 -Xss256k) > usual * 7))
equal 1 $(($(in_thread 1) > 100))

# Recursion through C overflows the native stack.
flags=(-Xss256k -Dsun.reflect.inflationThreshold=1000000)
through_c=$(depth reflect "${flags[@]}")
equal 1 $((through_c >= $("$JAVA_HOME/bin/java" -Xint "${flags[@]}" -cp "$CLASSES" StackDepths reflect)))

exits 1 'Exception in thread "main" java.lang.StackOverflowError' -cp "$CLASSES" StackDepths die
