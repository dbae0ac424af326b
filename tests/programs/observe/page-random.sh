# cjvm only
# The page's state at every step against the VM's, on random programs. PAGE_SEED and PAGE_PROGRAMS try others.
source "$HERE/../support/check.sh"
# shellcheck source=tests/programs/observe/pages.bash
source "$HERE/pages.bash"

count=${PAGE_PROGRAMS:-6}
node "$HERE/viewer/random-test.js" write "${PAGE_SEED:-$JDK}" "$count"
compile Random*.java
for ((n = 0; n < count; n++)); do
    stress=()
    ((n % 3)) || stress=(-XX:GCStress=500)
    record "Random$n,Random$n*" "${stress[@]}" -Xtrace "Random$n"
done
node "$HERE/viewer/random-test.js" check "$count"
