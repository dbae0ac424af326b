# A program whose jars are ordinary starts without java.util.zip.
# cjvm only
source "$HERE/../support/check.sh"
stands_in short_cut || exit 77
vm -cp "$CLASSES" ClassPathSamples
mkdir probe
cp "$CLASSES"/ClassPathProbe.class probe
for arguments in '-cp probe:absent.jar:chain.jar ClassPathProbe' '-jar main.jar' \
    '-cp probe:self-indexed.jar:titled.jar ClassPathProbe'; do
    # shellcheck disable=SC2086
    output=$(vm -verbose:class $arguments p.A q.A q.B)
    contains 'p.A [titled.jar!p/A, app' "$output"
    [[ $output != *java.util.zip.Inflater* ]] || fail "$arguments opened a jar in Java"
done

# Nor does it need that to find that a resource or a class is missing.
output=$(vm -verbose:class -cp probe:absent.jar:chain.jar ClassPathProbe META-INF/services/absent p.Absent)
contains 'p.Absent java.lang.ClassNotFoundException: p.Absent' "$output"
contains 'META-INF/services/absent [null, []]' "$output"
[[ $output != *java.util.zip.Inflater* ]] || fail "a missing resource or class opened a jar in Java"

# A URLClassLoader has a short cut of its own.
mkdir urls && cd urls
! stands_in url_loaders || vm -cp "$CLASSES" UrlLoaders must
