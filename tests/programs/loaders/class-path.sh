# The VM's own search of the class path gives the same classes and resources as the JDK's loader does on java.
# stress: 50000
source "$HERE/../support/check.sh"
quick=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
"$JAVA_HOME/bin/java" "${quick[@]}" -cp "$CLASSES" ClassPathSamples
"$JAVA_HOME/bin/keytool" "${quick[@]/#/-J}" -genkeypair -keyalg EC -keystore keys -storepass secret -alias key -dname CN=test 2>/dev/null
"$JAVA_HOME/bin/jarsigner" "${quick[@]/#/-J}" -keystore keys -storepass secret signed.jar key >/dev/null
mkdir probe
cp "$CLASSES"/ClassPathProbe.class probe
{ echo '#!/bin/sh'; cat titled.jar; } >script.jar
{ cat plain.jar; head -c 100 /dev/zero; } >padded.jar
names=(A p.A p.B p.C q.A q.B p.Absent java.util.Extra javax.sql.Extra java.evil.A
    p/Absent.class q/A.class q/B.class p/ p/../A.class META-INF/versions/11/q/A.class)

agrees() {
    "$JAVA_HOME/bin/java" "${quick[@]}" "$@" "${names[@]}" >expected
    vm "$@" "${names[@]}" >actual
    diff expected actual || fail "$*"
}

for path in plain.jar:titled.jar folder:script.jar sections.jar:titled.jar plain.jar:sealed.jar sealed.jar:plain.jar \
    versioned.jar:folder chain.jar:plain.jar unended.jar:folder bad-section.jar:folder bad-late.jar:folder \
    bad-url.jar:folder signed.jar:titled.jar:folder absent.jar:rubbish.jar:é.jar:folder twice.jar hollow:folder \
    indexed.jar:folder self-indexed.jar:titled.jar korean.jar:padded.jar cr.jar \
    headless.jar:folder no-zip64.jar:encrypted.jar:bad-crc.jar; do
    agrees -cp "probe:$path" ClassPathProbe
done
agrees -jar main.jar
agrees -Xbootclasspath/a:absent:sealed.jar:folder -cp probe:titled.jar:plain.jar ClassPathProbe
agrees -Xbootclasspath/a:korean.jar:padded.jar -cp probe ClassPathProbe
agrees --patch-module java.base=patch --patch-module java.sql=sql-patch -cp probe:plain.jar ClassPathProbe javax.sql.RowSet
