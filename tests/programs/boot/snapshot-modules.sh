# With module options a run still starts from the snapshot, and gets the boot layer and the errors of a cold boot.
# cjvm only
source "$HERE/../support/check.sh"
[[ $VM == *' -X'* ]] || ! stands_in boot_layer && exit 77

# module NAME DIRECTIVES [CLASS]
module() {
    mkdir -p "src/$1"
    echo "module $1 { $2 }" >"src/$1/module-info.java"
    [[ -z ${3-} ]] || echo "package ${3%.*}; public class ${3##*.} implements Runnable { public void run() { } }" \
        >"src/$1/${3##*.}.java"
}
module app 'requires lib; requires static java.sql; uses Runnable;'
module lib 'requires transitive java.xml; exports lib to app; opens lib;' lib.Lib
module provider 'requires java.net.http; provides Runnable with given.Given;' given.Given
module extra 'requires jdk.httpserver; exports extra;' extra.Extra
module twin '' lib.Twin
module sneak '' java.sneak.Sneak
module clash '' org.w3c.dom.Clash
sed 's|^// helper|package app;|' "$HERE/LayerReport.java" >src/app/LayerReport.java
mv src/clash .
vm -m jdk.compiler/com.sun.tools.javac.Main -d all --module-source-path src src/*/*.java
vm -m jdk.compiler/com.sun.tools.javac.Main -d all/clash clash/*.java
mkdir mods jars && mv all/{app,lib,provider,extra} mods
for name in one two; do
    mkdir -p "$name/$name" && cp mods/extra/extra/Extra.class "$name/$name"
    vm -m jdk.jartool/sun.tools.jar.Main -cf "jars/$name.jar" -C "$name" .
done

# same PART ARGUMENT...: both kinds of start print the same, and that has PART in it. A list of incubating
# modules has no fixed order.
same() {
    vm -Xshare:on "${@:2}" >on 2>&1 || echo "exit $?" >>on
    vm -Xshare:off "${@:2}" >off 2>&1 || echo "exit $?" >>off
    contains "$1" "$(<on)"
    diff -I 'incubator modules: .*,' on off || fail "${*:2}"
}
main=(-m app/app.LayerReport) report=(-cp "$CLASSES" LayerReport)
same 'ClassNotFoundException: java.sql.Date' -p mods "${main[@]}"
same 'module java.sql ' -p mods --add-modules java.sql --add-reads app=java.logging --add-opens java.base/java.io=lib "${main[@]}"
same 'module two' -p mods:jars --add-modules one --enable-native-access=app,absent "${main[@]}"
same 'module extra' -p mods --add-modules ALL-MODULE-PATH,ALL-DEFAULT "${main[@]}"
same 'ClassNotFoundException: lib.Lib' -p mods "${report[@]}"
same 'module jdk.jcmd' --add-modules ALL-SYSTEM --enable-native-access=ALL-UNNAMED "${report[@]}"
same 'incubator modules: jdk.incubator.vector' --add-modules java.se,jdk.incubator.vector "${report[@]}"
same 'provider file:' -p mods --list-modules

same 'Module absent not found' -m absent/Main
same 'Module lib not found, required by app' -p mods/app "${main[@]}"
same 'Module format not recognized' -p src/lib/Lib.java "${main[@]}"
same 'prohibited package name: java.sneak' -p all/sneak --add-modules sneak -version
for name in twin clash; do
    exits 1 'in both module' -Xshare:on -p "mods:all/$name" --add-modules "$name" "${main[@]}"
done
