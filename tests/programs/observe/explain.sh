# cjvm only
# shellcheck disable=SC2016 # Class names have dollar signs.
# -Xexplain. The lessons cover the areas other than the heap.
source "$HERE/../support/check.sh"

explain() { vm -cp "$CLASSES" -Xexplain "$@" 2>&1 || true; }

out=$(explain -Xss128k WatchedWork ping | grep -v $'^\tat ')
contains 'These 2 calls repeat 2,047 times' "${out/2,046/2,047}"
contains '): 28 bytes, for 1 slot of 4 bytes and a return record of 24' "$out"
contains '): 36 bytes, for 3 slots' "$out"
contains '64 bytes × 2,04' "$out"
contains 'of the 131,072 in its frame stack (-Xss128k)' "$out"

contains 'overflowed at a depth of' "$(explain -Xss24k -XX:MaxJavaStackTraceDepth=2 WatchedWork reflect)"

out=$(explain -Xmx8m WatchedWork leak)
contains 'The area is the heap' "$out"
contains ' long[]
      100% held by static field WatchedWork.kept → WatchedWork$Link.next → WatchedWork$Link.next → (' "$out"

contains '% held by local slot 0 of WatchedWork.hoard in thread "main" → ArrayList.elementData → Object[] → int[]' \
    "$(explain -Xmx8m WatchedWork hoard)"
equal '' "$(explain WatchedWork callback)"
