# The VM boots from an image that jlink has compressed, in either way.
# stress: no
# shellcheck shell=bash source=tests/programs/support/check.sh
source "$HERE/../support/check.sh"
for level in 1 2; do
    "$JAVA_HOME/bin/jlink" -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 --add-modules java.base --compress=$level \
        --output "image$level" &>jlink.log || { cat jlink.log; exit 77; }
    equal 'p.Absent java.lang.ClassNotFoundException: p.Absent' \
        "$(JAVA_HOME=$PWD/image$level vm -Xshare:off -cp "$CLASSES" ClassPathProbe p.Absent)"
done
