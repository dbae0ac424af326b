# The listings of docs/translation.md are what -XX:PrintTranslation prints.
# cjvm only
source "$HERE/../support/check.sh"

docs=$HERE/../../../docs
"$JAVA_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -d . "$docs/demos/Squares.java"
for flags in -Xliteral -Xshare:auto; do
    equal 14000 "$("$BUILD/cjvm" "$flags" -XX:PrintTranslation=Squares.sum Squares 2>>printed)"
done
# Which of a thread's counters a count uses depends on the method's address.
listings() { grep -E '^int Squares|^ +[0-9]+:? ' "$1" | sed -E 's/(count .*), [0-9]+$/\1/'; }

# A debugging build has few fusions, so there the hot code is compared by its bytecodes alone.
if grep -q '^CMAKE_BUILD_TYPE:.*=Release' "$BUILD/CMakeCache.txt"; then
    diff <(listings "$docs/translation.md") <(listings printed)
else
    diff <(listings "$docs/translation.md" | cut -c 1-49) <(listings printed | cut -c 1-49)
fi
# shellcheck disable=SC2016 # The backquotes are Markdown's.
diff <(sed -n '/^```java/,/^```$/p' "$docs/translation.md" | grep -v '^```') <(sed -n '2,9s/^ \{0,4\}//p' "$docs/demos/Squares.java")
