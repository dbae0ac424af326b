# cjvm only
# stress: 50000
# -XX:+HeapDumpOnOutOfMemoryError, with VisualVM's heap library as the reader.
source "$HERE/../support/check.sh"

dumping=(-cp "$CLASSES" -Xmx12m -Dmarker=yes -XX:+HeapDumpOnOutOfMemoryError)
mkdir dumps
exits 1 'Heap dump file created [' "${dumping[@]}" -XX:HeapDumpPath=leak.hprof WatchedWork leak
exits 3 'Dumping heap to dumps/java_pid' "${dumping[@]}" -XX:HeapDumpPath=dumps -XX:+ExitOnOutOfMemoryError WatchedWork hoard
equal 600 "$(stat -c %a leak.hprof)"

echo precious >taken
exits 1 'Unable to create taken: File exists' "${dumping[@]}" -XX:HeapDumpPath=taken WatchedWork hoard
equal precious "$(<taken)"

reader=${HEAP_READER_JAR:-/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar}
[[ -e $reader ]] || exit 77
vm -cp "$CLASSES:$reader" HeapDumpReader leak.hprof leak
vm -cp "$CLASSES:$reader" HeapDumpReader dumps/java_pid*.hprof hoard
