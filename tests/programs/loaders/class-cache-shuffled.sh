# Whatever happens to the jars or to the class cache between runs, it changes no result. SEED chooses what does.
# cjvm only
source "$HERE/../support/check.sh"
# With another JDK than the build's, each new cache would first have to get a snapshot.
[[ $(vm -XX:CacheDirectory=/dev/null -version 2>&1) == *sharing* ]] || exit 77
[[ $VM == *' -X'* ]] && exit 77
mkdir probe && cp "$CLASSES"/CacheProbe*.class probe
vm -cp "$CLASSES" CacheShuffles "${SEED:-1}" 50
