# Snapshots under ulimit -f, on a file system without O_TMPFILE, and after damage to one or to its JDK.
# cjvm only
source "$HERE/../support/check.sh"
[[ $VM == *' -X'* ]] || sanitized && exit 77

mkdir copy && cp "$BUILD/cjvm" "$BUILD/libjvm.so" copy
VM="$PWD/copy/cjvm -XX:-UseClassCache"
export XDG_CACHE_HOME=$PWD/cache
mode() { vm "$@" -cp "$CLASSES" Echo '?java.vm.info'; }
cold='interpreted mode' shared='interpreted mode, sharing'

# No write is fatal, and a snapshot that cannot fit is not begun.
equal "$cold" "$(ulimit -f 1024 && mode)"
[[ ! -e cache ]] || fail 'a cache was begun'
(ulimit -f 1024 && exits 1 'File too large' -Xshare:dump)
(ulimit -f 1 && exits 1 'File too large' --make-home home)
equal "$cold" "$(ulimit -f 0 && mode -Xlog:gc*:file=log)"

# A killed run leaves its draft, and the next one removes it.
compiler=$(sed -n 's/^CMAKE_C_COMPILER:[A-Z]*=//p' "$BUILD/CMakeCache.txt")
"$compiler" -D_GNU_SOURCE -shared -fPIC -o plain.so "$HERE/plain-file-system.c"
LD_PRELOAD=$PWD/plain.so $VM -Xshare:dump &
until [[ $(ls -A cache/cjvm) ]]; do sleep 0.01; done
kill -KILL $!
wait $! 2>/dev/null || true
flock cache/cjvm true
contains .cjvm-draft- "$(ls -A cache/cjvm)"
mkdir -p jdk/lib && cp "$JAVA_HOME/release" jdk && ln -s "$JAVA_HOME"/lib/* jdk/lib
cp --remove-destination "$JAVA_HOME/lib/modules" jdk/lib
equal "$shared" "$(JAVA_HOME=jdk LD_PRELOAD=$PWD/plain.so mode -Xshare:on)"
snapshot=$(find cache -type f)
equal 1 "$(wc -l <<<"$snapshot")"

# A JDK is known to have been edited where the file system tells when a file was made.
given() { mode -XX:SnapshotFile=given; }
cp -p "$snapshot" given
touch jdk/lib/modules
[[ $(stat -c %W jdk/lib/modules) == 0 ]] || equal "$cold" "$(JAVA_HOME=jdk given)"

# A file that is newer than it says is checked, once.
touch given
equal "$shared" "$(given)"
equal "$(stat -c %y "$snapshot")" "$(stat -c %y given)"
printf 'damage' | dd of=given bs=1 seek=30000000 conv=notrunc status=none
equal "$cold" "$(given)"

# After a power cut a copy has its time, but not all its blocks.
cp -p "$snapshot" given
dd if=/dev/zero of=given bs=1M seek=1 count=40 conv=notrunc status=none
touch -r "$snapshot" given
ulimit -c 0
contains 'the snapshot given was damaged' "$(given 2>&1 || true)"
equal "$cold" "$(given)"
