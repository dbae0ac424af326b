# A snapshot changes no result: the JDK's static fields are those of a cold boot, whatever the surroundings.
# cjvm only
source "$HERE/../support/check.sh"
[[ $VM == *' -X'* ]] && exit 77
statics() { vm --add-exports java.base/jdk.internal.misc=ALL-UNNAMED -cp "$CLASSES" "$@"; }

statics -Xshare:on Statics >classes
(($(wc -l <classes) > 1000)) || fail 'few classes are initialised in advance'
for share in on off; do
    LC_ALL=C statics -Xshare:$share -Xmx100m -XX:ActiveProcessorCount=7 -Duser.language=tr -Duser.home=/elsewhere \
        -Dfile.encoding=ISO-8859-1 $'-Dline.separator=\t' -Djava.io.tmpdir=. -ea --add-opens java.base/java.util=ALL-UNNAMED \
        Statics classes | sed 's/mode, sharing/mode/' >>$share
done
grep -aq /elsewhere on
diff -a on off

# What booting would read, or a listener would see, means a cold boot.
mode() { vm "$@" -cp "$CLASSES" Echo '?java.vm.info' | grep '^interpreted'; }
for flag in -Dunknown=1 -ea:com.example... -Xrs -Xmx4m -XX:MaxMetaspaceSize=2m -verbose:gc; do
    equal 'interpreted mode, sharing' "$(mode $flag)"
done
for flag in -Djava.lang.Integer.IntegerCache.high=999 -Djava.locale.useOldISOCodes=true -esa -ea:java.util... \
    -verbose:class -Xliteral --limit-modules=java.se -ea:com.sun... -Xbootclasspath/a:.; do
    equal 'interpreted mode' "$(mode $flag)"
done
exits 1 'no snapshot that suits' -Xshare:on -esa -version
exits 1 $'boot layer\njava.lang.RuntimeException: Unable to parse --add-opens' -Xshare:on --add-opens=nonsense -version
