# -Xprof charges each stack with its processor time, in the format that flame-graph tools read.
# cjvm only
source "$HERE/../support/check.sh"

exits 3 '' -Xprof:work-%p.txt -cp "$CLASSES" ProfiledWork
profile=$(echo work-[0-9]*.txt)
equal '' "$(grep -Ev '^[^;]+(;[^;]+)* [1-9][0-9]*$' "$profile")"

# takes LEAST MOST PATTERN: the stacks that match add up to so many milliseconds.
takes() {
    local millis
    millis=$(awk -v pattern="$3" '$0 ~ pattern { sum += $NF } END { print int(sum / 1000) }' "$profile")
    ((millis >= $1 && millis <= $2)) || fail "$3 takes $millis ms"
}

# The work takes 100, 50, 50, 0 and 30 ms. A busy machine delays the samples, so the bounds are wide.
takes 50 160 '^ProfiledWork.main;ProfiledWork.onMain;'
takes 10 160 '^ProfiledWork.main;ProfiledWork.onMain;.*;ProfiledWork.wrapper;ProfiledWork.spin '
takes 10 100 '^java.lang.Thread.run;.*;ProfiledWork.onOther;'
takes 10 100 'inNativeCode;.*;java.util.zip.Deflater.deflateBytesBytes '
takes 0 40 'asleep'
takes 1 100 '^.older frames.;ProfiledWork.deep;'
contains 'java.lang.Runtime.gc;[full collection] ' "$(<"$profile")"

exits 1 "Error opening profile 'absent/file': No such file or directory" -Xprof:absent/file -version
exits 0 "Error writing profile '/dev/full': No space left on device" -Xprof:/dev/full -Xshare:off -version
