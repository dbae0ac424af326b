# Choosing the JDK, --make-home, and loading libjvm.so from the JDK's own launchers.
# cjvm only
source "$HERE/../support/check.sh"
real_home=$(realpath "$JAVA_HOME")

equal "$real_home" "$(vm -cp "$CLASSES" Echo '?java.home')"
for option in -fullversion --full-version; do
    equal "$("$JAVA_HOME/bin/java" $option 2>&1)" "$(vm $option 2>&1)"
done
JAVA_HOME=$PWD exits 1 "there is no JDK in $PWD (from JAVA_HOME)" -version
mkdir old && echo 'JAVA_VERSION="1.8.0_402"' >old/release
JAVA_HOME=$PWD/old exits 1 $'is JDK 8.\ncjvm runs on the class library of JDK 17, 21 or 25' -version
JAVA_HOME=$PWD/old exits 0 'Usage: cjvm' --help

vm --make-home 'new home'
home=$(realpath 'new home')
equal "OpenJDK 64-Bit cjvm VM|$home" "$(JAVA_HOME=old "$home/bin/java" -cp "$CLASSES" Echo '?java.vm.name' '?java.home')"
# Only a home has a vendor of its own, by which a build's toolchain chooses it.
for flag in -Xshare:auto -Xshare:off; do equal cjvm "$("$home/bin/java" $flag -cp "$CLASSES" Echo '?java.vendor')"; done
equal "$("$real_home/bin/java" -cp "$CLASSES" Echo '?java.vendor')" "$(vm -cp "$CLASSES" Echo '?java.vendor')"
exits 1 'could not make a home' --make-home old
equal 'new home old old/release' "$(echo ./* old/* | sed 's,\./,,g')"

# A sanitizer's run-time library must be the first in a process, which the JDK's launchers do not arrange.
grep -q '^CJVM_SANITIZE:STRING=.' "$BUILD/CMakeCache.txt" && exit 0
contains 'java.vm.name = OpenJDK 64-Bit cjvm VM' "$("$home/bin/jar" -J-XshowSettings:properties --version 2>&1)"
equal "OpenJDK 64-Bit cjvm VM|$real_home|2" \
    "$(JAVA_HOME=old "$real_home/bin/java" -XXaltjvm="$BUILD" -Da=2 -cp "$CLASSES" Echo '?java.vm.name' '?java.home' '?a')"
