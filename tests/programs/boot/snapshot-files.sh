# Making a snapshot at first use, and refusing one that is stale, damaged or unsafe.
# cjvm only
source "$HERE/../support/check.sh"
[[ $VM == *' -X'* ]] && exit 77

# A copy of the VM has no snapshot beside it.
mkdir copy && cp "$BUILD/cjvm" "$BUILD/libjvm.so" copy
VM="$PWD/copy/cjvm -XX:-UseClassCache"
export XDG_CACHE_HOME=$PWD/cache
mode() { vm "$@" -cp "$CLASSES" Echo '?java.vm.info'; }
cold='interpreted mode' shared='interpreted mode, sharing'

equal "$cold" "$(XDG_CACHE_HOME='' HOME='' mode)"
equal "$cold" "$(XDG_CACHE_HOME='' HOME=$PWD/no/home mode)"
equal "$cold" "$(trap '' XFSZ && ulimit -f 1000 && mode)"
timeout --foreground -s KILL 0.2 $VM -Xshare:on -version || true
flock cache/cjvm true
equal 'cache/cjvm' "$(find cache no -mindepth 1 2>/dev/null)"

# The maker holds no pipe of the job's, keeps other makers from starting, and ends when its folder is removed.
is_locked() { ! flock -n "$1" true; }
equal "$cold" "$(mode -XX:CacheDirectory=named/folder 9>&1)"
is_locked named/folder || fail 'the job waited for the snapshot'
until is_locked copy/libjvm.so; do sleep 0.01; done
equal "$cold" "$(mode -XX:CacheDirectory=other)"
flock other true
equal '' "$(ls -A other)"
rm -r named
flock -w 1 copy/libjvm.so true

mkdir private-folder
for run in {1..12}; do
    (cd private-folder && PRIVATE_VARIABLE=private-value mode -Dprivate-key=private-value >"../run$run") &
done
wait
equal 12 "$(cat run* | grep -c "^$cold")"
while [[ $(cd private-folder && PRIVATE_VARIABLE=private-value mode -Dprivate-key=private-value) == "$cold" ]]; do sleep 0.2; done
snapshot=$(find cache -type f)
equal 1 "$(wc -l <<<"$snapshot")"
equal "$shared" "$(mode)"
equal 0 "$(grep -acF -e private-value -e private-folder -e "$PWD" -e "$(realpath "$JAVA_HOME")" "$snapshot")"

# A run with a seed waits for the folder's lock, and then takes the snapshot that has been made meanwhile.
mv "$snapshot" made
exec 8<cache/cjvm && flock 8
mode -Xseed:1 >seeded &
sleep 0.3
ln made "$snapshot"
flock -u 8
wait $!
equal "$shared" "$(<seeded)"
[[ made -ef $snapshot ]] || fail 'the snapshot was made again'

# The JDK may move, but not change.
mkdir jdk && cp "$JAVA_HOME/release" jdk && ln -s "$JAVA_HOME/lib" jdk
given() { mode -XX:SnapshotFile="$snapshot"; }
equal "$shared|$(realpath jdk)" "$(JAVA_HOME=jdk vm -cp "$CLASSES" Echo '?java.vm.info' '?java.home')"
echo 'BUILD="another"' | cat - "$JAVA_HOME/release" >jdk/release
equal "$cold" "$(JAVA_HOME=jdk given)"

chmod g+w "$snapshot"
equal "$cold" "$(given)"
chmod g-w "$snapshot"
if ((EUID == 0)); then
    chown 12345 "$snapshot"
    equal "$cold" "$(given)"
    chown 0 "$snapshot"
fi
equal "$shared" "$(given)"
cp "$snapshot" whole
truncate -s -4096 "$snapshot"
equal "$cold" "$(given)"
cp whole "$snapshot"
printf 'other build' | dd of="$snapshot" bs=1 seek=16 conv=notrunc status=none
equal "$cold" "$(given)"
exits 1 'could not make the snapshot' -Xshare:dump -XX:SnapshotFile=whole/file
