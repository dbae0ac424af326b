# The application loader keeps to the files that it first found, as on java. A new loader sees the new ones.
source "$HERE/../support/check.sh"
vm -cp "$CLASSES" ClassPathSamples
mkdir probe
cp "$CLASSES"/{ClassPathProbe,JarReplacer}.class probe

for first in class resource; do
    for change in used.jar delete absent.jar; do
        rm -f absent.jar
        cp plain.jar used.jar
        cp titled.jar new.jar
        output=$(vm -cp probe:absent.jar:used.jar JarReplacer $first $change)
        contains $'true\nfalse\nA [plain.jar!A, app, null, '"file:$PWD/used.jar" "$output"
        contains 'p.B [plain.jar!p/B' "$output"
        contains $'ClassNotFoundException: q.A\n'"$([[ $change == used.jar ]] && echo true || echo false)" "$output"
    done
done

# A Class-Path folder stays the one that its link led to at first.
rm -f new.jar
ln -s folder current
ln -s next new.jar
output=$(vm -cp probe:linked.jar JarReplacer class current)
contains $'false\ntrue\nA [folder, app' "$output"
contains $'ClassNotFoundException: p.B\nq.A [folder, app' "$output"
