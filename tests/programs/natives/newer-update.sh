#!/usr/bin/env bash
# cjvm only
# A JDK's library that imports an unknown JVM_* function gets an error which says what happened.
source "$HERE/../support/check.sh"

# home NAME FUNCTION: a JDK in the folder NAME, like this one but that libNAME.so imports the function.
home() {
    mkdir -p "$1/lib"
    ln -s "$JAVA_HOME/release" "$JAVA_HOME/conf" "$1"
    ln -s "$JAVA_HOME"/lib/* "$1/lib"
    rm "$1/lib/lib$1.so"
    cc -shared -fPIC -Wl,-z,now -o "$1/lib/lib$1.so" -x c - <<<"void $2(void); void use(void) { $2(); }"
}
newer='this JDK update is newer than this cjvm knows, and needs JVM_Future. Update cjvm'
export XDG_CACHE_HOME=/dev/null # No snapshot is made for these homes.

home java JVM_Future
JAVA_HOME=$PWD/java exits 1 "$newer" -version
JAVA_HOME=$PWD/java exits 1 "$newer" -Xshare:off -version

home management JVM_Future
JAVA_HOME=$PWD/management exits 1 "$newer" -Xshare:off -cp "$CLASSES" ManagementBeans

rm -r java && home java something_else
JAVA_HOME=$PWD/java exits 1 "cannot load the JDK's libjava: $(pwd -P)/java/lib/libjava.so: undefined symbol: something_else" -version
