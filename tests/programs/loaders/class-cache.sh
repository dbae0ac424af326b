# When the class cache is written and read, and what it does without a folder that it can trust.
# cjvm only
source "$HERE/../support/check.sh"
# With another JDK than the build's, each new cache would first have to get a snapshot.
[[ $(vm -XX:CacheDirectory=/dev/null -version 2>&1) == *sharing* ]] || exit 77
mkdir probe && cp "$CLASSES"/CacheProbe*.class probe
vm -cp "$CLASSES" CacheShuffles 1 0
path=probe:0.jar:fixed.jar:fresh.jar
expected=$(vm -XX:-UseClassCache -cp $path CacheProbe)

# run CACHE [OPTION...]: checks the output, waits for the chore, and prints how many classes came from the cache.
run() {
    equal "$expected" "$(vm -XX:CacheDirectory="$1" -XX:+PrintClassCache -cp $path "${@:2}" CacheProbe 2>errors)"
    await_save "$1"
    sed -En 's/^cjvm: ([0-9]+) of [0-9]+ classes came from the class cache.*/\1/p' errors
}
hits() { (($(run "$@") > 30)) || fail "few hits: $(<errors)"; }

# A first run leaves only sightings, the second saves, and the third finds.
equal 0 "$(run cache)"
equal sightings "$(ls cache/classes)"
(($(stat -c %s cache/classes/sightings) < 20000)) || fail 'the sightings are large'
# Their name appears only when a script that removes the folder after the run would have done so.
pause=$(($(stat -c %.3Z cache/classes/sightings | tr -d .,) - $(stat -c %.3Y errors | tr -d .,)))
((pause >= 25)) || fail "a file appeared $pause ms after the run"
equal 0 "$(run cache)"
hits cache
equal 0 "$(run cache -XX:-UseClassCache)"
equal 0 "$(run unused -XX:-UseClassCache)"
[[ ! -e unused/classes ]] || fail 'a cache was made'

# Neither a path nor a time counts.
mkdir elsewhere && cp -r cache elsewhere/restored && cp fixed.jar elsewhere/renamed.jar
hits elsewhere/restored -cp probe:0.jar:elsewhere/renamed.jar:fresh.jar

# Other loaders find the same classes, and an agent sees each.
for loader in url bytes; do
    vm -XX:CacheDirectory=cache -XX:+PrintClassCache -cp probe CacheProbe $loader 0.jar fixed.jar fresh.jar >/dev/null 2>errors
    [[ $(<errors) =~ :\ ([0-9]+)\ of && ${BASH_REMATCH[1]} -gt 30 ]] || fail "$loader: $(<errors)"
done
echo 'Premain-Class: CacheProbe' >manifest
"$JAVA_HOME/bin/jar" -J-XX:TieredStopAtLevel=1 cfm agent.jar manifest
watched=$(vm -XX:-UseClassCache -javaagent:agent.jar -cp $path CacheProbe)
contains 'agent lib/pad/P59' "$watched"
expected=$watched hits cache -javaagent:agent.jar

# Files that others may write are not believed.
flock cache/classes chmod g+w cache/classes/*
equal 0 "$(run cache)"

# Runs that race leave a sound cache.
for _ in 1 2 3; do
    for i in 1 2 3 4; do vm -XX:CacheDirectory=raced -cp $path CacheProbe >"output$i" & done
    wait
    for i in 1 2 3 4; do equal "$expected" "$(<"output$i")"; done
    await_save raced
done
hits raced

# With no home, a file for a folder, or no room, a run goes without.
equal "$expected" "$(XDG_CACHE_HOME='' HOME='' vm -cp $path CacheProbe)"
equal 0 "$(run fixed.jar)"
for _ in 1 2 3; do found=$(ulimit -f 30 && run small); done
((found < 30)) || fail 'a pack passed the limit'

# The packs that have been unused for longest go when there is too much.
truncate -s 300M raced/classes/{old,older}.pack
touch -d '2 days ago' raced/classes/old.pack && touch -d '3 days ago' raced/classes/older.pack
find raced/classes -name '*-*.pack' -delete
equal 0 "$(run raced)"
equal raced/classes/old.pack "$(echo raced/classes/old*)"
