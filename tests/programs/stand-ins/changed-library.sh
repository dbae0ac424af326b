# Where --patch-module or an agent changes the library's code, the changed code runs and not its stand-in.
# stress: 1000000000
source "$HERE/../support/check.sh"

# patched CHANGE ARGUMENT...: runs the VM with that change to java.base.
patched() {
    rm -rf patch
    vm -cp "$CLASSES" LibraryPatcher "$1"
    vm --patch-module java.base=patch -cp "$CLASSES" "${@:2}"
}

for method in java/util/StringTokenizer:mark:scanToken java/util/regex/Pattern:mark:compile \
    java/lang/invoke/LambdaMetafactory:mark:metafactory java/lang/runtime/ObjectMethods:mark:makeToString \
    java/lang/reflect/ProxyGenerator:mark:addProxyMethod jdk/internal/loader/BuiltinClassLoader:mark:defineClass; do
    equal "$method patched: yes" "$method $(patched "$method" LibraryPatcher)"
done
equal 'patched: no' "$(patched java/io/BufferedReader:rename:skipLF LibraryPatcher)"

printf '%s\n' 'Premain-Class: LibraryPatcher' 'Can-Retransform-Classes: true' >manifest
"$JAVA_HOME/bin/jar" -J-XX:TieredStopAtLevel=1 cfm agent.jar manifest
# A late change comes after its stand-in has been in use.
for method in java/lang/runtime/ObjectMethods:mark:makeToString java/lang/reflect/ProxyGenerator:mark:addProxyMethod \
    java/util/StringTokenizer:mark:scanToken:late java/util/regex/Pattern:mark:compile:late; do
    equal "$method patched: yes" "$method $(vm "-javaagent:agent.jar=$method" -cp "$CLASSES" LibraryPatcher)"
done

[[ $VM == */cjvm* ]] || exit 0

# Another pool, no line numbers, and a change to another method leave the fingerprints as they were.
equal "$(vm -XX:+PrintStandIns -version 2>/dev/null)" \
    "$(patched java/util/StringTokenizer:mark:countTokens -XX:+PrintStandIns -version 2>/dev/null)"
equal "$(vm -XX:+PrintStandIns -version 2>/dev/null)" \
    "$(patched java/lang/invoke/InnerClassLambdaMetafactory:none:none -XX:+PrintStandIns -version 2>/dev/null)"

# What the VM cannot do without ends the start, whether the class is loaded by then or not.
for change in java/lang/Throwable:rename:backtrace java/lang/StackTraceElement:rename:lineNumber \
    java/lang/invoke/MethodHandleNatives:remove:linkMethod; do
    status=0
    output=$(patched "$change" -version 2>&1) || status=$?
    name=${change%%:*}
    contains "${name//\//.}.${change##*:}" "$output"
    equal 1 "$status"
done
