# cjvm only
# stress: 50000
# Each lesson of docs/demos runs, and shows what its text says.
source "$HERE/../support/check.sh"
# shellcheck source=tests/programs/observe/lessons.bash
source "$HERE/lessons.bash"

# shows LESSON OUTPUT PART...: it printed that, and its trace and its page have each part.
shows() {
    local part
    equal "$2" "$(xargs <"$1.out")"
    grep -q '"kind":"end"' "$1.html" || fail "$1.html is incomplete"
    for part in "${@:3}"; do grep -qF -- "$part" "$1.trace" "$1.html" || fail "$1 does not show [$part]"; done
}

run_lessons
equal 14 "$(find . -name '*.html' | wc -l)"
shows frames 'done' 'push frame Frames.third()I, at depth 4' 'back in Frames.second at 3  stack [int 42]'
shows operands 30000000007 'stack [int 3, int 10]  locals [0:this=Operands@' '4:big=long 30000000000, 6:after=int 7]'
shows arguments '5 6' 'locals [0:n=int 5, 1:cell=int[]@3]' 'stack [int 100, int 6]  locals [0:args=String[]@2, 1:count=int 5'
shows linking 6 'load class Dog' 'to method Animal.legs, vtable index' 'push frame Dog.legs' 'push frame Bird.legs'
equal 1 "$(grep -c 'to method Linking.add' linking.trace)"
shows returns '2 -1' 'back in Returns.share at 5' 'no handler in Returns.divide' 'caught: from 0 to 5, target 6'
shows overflow '2727 status 1' 'Overflow.large (Overflow.java:22): 40 bytes, for 4 slots' '40 bytes × 1,636 = 65,440 bytes'
shows counters woken '== thread "Thread-0"' 'push frame Counters.run()V, at depth 1' 'native frame System.nanoTime'
grep -Eq '"native":true.*"name":"Thread.sleep' counters.html || fail 'no thread sleeps in a native method'
shows strings 'true false true' '1:a=String@3 "tea", 2:b=String@3 "tea", 3:c=String@4 "tea", 4:d=String@3 "tea"]'
shows statics '99 0 21' 'verify and prepare Config' 'push frame Config.<clinit>' '// Field size:I  stack [int 0]'
ann() { grep -o '{"object":3,[^}]*"age":[0-9]*' "$1.html" | sed -E 's/.*"to":([0-9]),"age":/\1\//' | xargs; }
shows generations 10 'local variable ann of Generations.main'
[[ $(ann generations) == [12]/1\ [12]/2\ 3/2 ]] || fail "ann went through $(ann generations)"
shows slots '' 'local slot 1 of Slots.main'
[[ $(ann slots) == '3/0 3/0 4/0' ]] || fail "the array went through $(ann slots)"
shows lost '1 status 66' 'data race on the static field LostUpdate.count' '"kind":"race"'
shows deadlock 'status 67' '"cause":"deadlock"'
equal 5 "$(grep -c OutOfMemoryError exhaust.out)"
for part in 'area is the heap' 'No area is full' 'area is direct memory' 'area is the method area' 'native memory for threads'; do
    contains "$part" "$(<exhaust.trace)"
done
for holder in 'byte\[\]' DirectByteBuffer 'Exhaust[$]1'; do
    grep -q "% held by static field Exhaust.kept → .* → $holder$" exhaust.trace || fail "nothing holds $holder"
done
