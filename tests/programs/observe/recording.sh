# cjvm only
# What -Xrecord writes, as far as that can be checked without a browser.
source "$HERE/../support/check.sh"

recorded() { sed '1,/<script id="recording"/d' run.html; }

# Nothing that the program names or prints can end the element that holds the recording.
vm -cp "$CLASSES" -XX:SourcePath="$HERE" -Xrecord:run.html WatchedWork markup >/dev/null
equal '</script>' "$(recorded | grep '<')"

# The limit on output holds within one write too.
equal 1048576 "$(vm -cp "$CLASSES" -Xrecord:run.html WatchedWork flood | wc -c)"
equal 65536 "$(recorded | grep '"kind":"output"' | grep -o 'xxx*' | tr -d '\n' | wc -c)"
contains 'The rest was not kept' "$(recorded | grep '"kind":"output"' | tail -n 1)"

exits 1 'ends in .html' -Xrecord:Frames.java Frames
exits 1 'Cannot write the recording' -Xrecord:missing/run.html Frames

# The page carries the licence of the library that is in it.
grep -q 'SOFTWARE IS PROVIDED' run.html || fail 'the licence is missing'
