# What a snapshot has read from the JDK's files is used only while it gives the results of a cold boot.
# cjvm only
source "$HERE/../support/check.sh"
[[ $VM == *' -X'* ]] && exit 77
first_use() { vm --add-exports java.base/jdk.internal.misc=ALL-UNNAMED -cp "$CLASSES:extra" "$@"; }
all='zones rules locales names settings'
[[ $(vm -XX:+PrintStandIns -version 2>/dev/null) =~ unknown\ +0x[0-9a-f]+\ security_settings ]] && all=${all% *}
stands_in short_cut || all=${all/rules /} # The JDK's own search for a provider asks the file system about the class path.

# check LOST PART ARGUMENT...: both kinds of start print the same, that has PART in it, and all but LOST is kept.
check() {
    for share in on off; do
        first_use -Xshare:$share "${@:3}" >$share 2>errors || fail "$(<errors)"
    done
    contains "$2" "$(<on)"
    diff -I '^kept: ' on off || fail "${*:3}"
    equal "kept: $(tr ' ' '\n' <<<"$all" | grep -vxE "$1" | xargs)" "$(tail -1 on)"
}

TZ=UTC check none 'Mon Jul 01 12:00:00 UTC 2024' FirstUse
TZ=America/Sao_Paulo check none 'Pazartesi' -ea -Duser.language=tr -Duser.country=TR FirstUse
check none '21:00:00 JST' FirstUse user.timezone=Asia/Tokyo

# A property counts even if the program sets it itself.
printf '%s\n' keystore.type=jks added=yes >more.security
check 'locales|settings' 'jks yes' -Djava.locale.providers=SPI,CLDR -Djava.security.properties=more.security FirstUse
check 'locales|settings|names' secp521r1 FirstUse java.locale.providers=SPI,CLDR java.security.properties=more.security \
    jdk.security.defaultKeySize=EC:521
check 'rules|names|settings' '[Moon/Base]' -Djava.security.debug=jar FirstUse \
    "java.time.zone.DefaultZoneRulesProvider=FirstUse\$Moon"

mkdir -p extra/META-INF/services
echo "FirstUse\$Moon" >extra/META-INF/services/java.time.zone.ZoneRulesProvider
check rules '[Europe/Paris, Moon/Base]' FirstUse
rm -r extra

# The JDK's files may be edited, with their sizes and times unchanged, or be missing.
mkdir -p jdk/lib jdk/conf/security
cp "$JAVA_HOME/release" jdk
ln -s "$JAVA_HOME"/lib/* jdk/lib
rm jdk/lib/tzdb.dat
edit() { LC_ALL=C sed "$2" "$JAVA_HOME/$1" >"jdk/$1" && touch -r "$JAVA_HOME/$1" "jdk/$1"; }
edit lib/tzdb.dat 's|Europe/Paris|Europe/Parix|g'
edit conf/security/java.security 's/^keystore.type=pkcs12/keystore.type=pkcs13/'
JAVA_HOME=jdk check 'zones|rules|settings' $'[Europe/Parix]\n[Europe/Parix]' FirstUse
contains pkcs13 "$(<on)"
rm jdk/lib/tzdb.dat
JAVA_HOME=jdk check 'zones|rules|settings' 'Error' FirstUse
