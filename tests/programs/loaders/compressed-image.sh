# The VM boots from an image that jlink has compressed.
# stress: 50000
source "$HERE/../support/check.sh"
"$JAVA_HOME/bin/jlink" -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 --add-modules java.base --compress=2 \
    --output image || exit 77 # This JDK cannot link images.
equal 'p.Absent java.lang.ClassNotFoundException: p.Absent' \
    "$(JAVA_HOME=$PWD/image vm -Xshare:off -cp "$CLASSES" ClassPathProbe p.Absent)"
[[ $VM == */cjvm* ]] || exit 0
echo 'class Hello { }' >Hello.java
JAVA_HOME=$PWD/image exits 1 'needs the module jdk.compiler' -Xshare:off Hello.java
