# What cmake --install gives works after it is moved: cjvm, its snapshot, the manual, completion and embedding.
# cjvm only
source "$HERE/../support/check.sh"
setting() { sed -n "s/^$1:[A-Z]*=//p" "$BUILD/CMakeCache.txt"; }
[[ $VM == "$BUILD/cjvm" && $JAVA_HOME == "$(setting CJVM_JAVA_HOME)" ]] || exit 77

cmake --install "$BUILD" --prefix "$PWD/first" >/dev/null
mv first moved
VM=$PWD/moved/bin/cjvm
export XDG_CACHE_HOME=$PWD/cache

equal "$PWD/moved/lib/cjvm/libjvm.so" "$(realpath "$(ldd moved/lib/cjvm/cjvm | awk '/libjvm/ { print $3 }')")"
equal 'OpenJDK 64-Bit cjvm VM|a' "$(vm -Xshare:on -Xss256k -Xmx64m -cp "$CLASSES" Echo '?java.vm.name' a)"
[[ ! -e cache ]] || fail "the installed snapshot was not used"

contains '\-XX:MaxMetaspaceSize=<size>' "$(<moved/share/man/man1/cjvm.1)"
contains 'Mike Bostock' "$(<moved/share/doc/cjvm/copyright.d3-hierarchy)"
[[ ! -e /etc/debian_version ]] || contains 'Yann Collet' "$(<moved/share/doc/cjvm/copyright.libxxhash)"

# shellcheck source=/dev/null
source moved/share/bash-completion/completions/cjvm
# offered LINE WORD: what Tab offers at the end of LINE, in which bash takes WORD for the last.
offered() {
    COMP_LINE=$1 COMP_POINT=${#1} _cjvm cjvm "$2"
    echo "${COMPREPLY[*]}"
}
equal --make-home "$(offered 'cjvm -ea --make' --make)"
equal MaxMetaspaceSize= "$(offered 'cjvm -XX:MaxMet' MaxMet)"
equal -DisableExplicitGC "$(offered 'cjvm -XX:-DisableEx' -DisableEx)"
equal '' "$(offered 'cjvm -jar app' app)"

[[ -z $(setting CJVM_SANITIZE) ]] || exit 0 # A sanitizer's run-time library would have to be linked too.
read -ra flags <<<"$(PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig pkg-config --cflags --libs cjvm)"
"$(setting CMAKE_C_COMPILER)" -Wall -Wextra -Werror "$HERE/../../../docs/demos/embed.c" "${flags[@]}" -o embed
equal 'Java says: OpenJDK 64-Bit cjvm VM' "$(./embed)"
[[ ! -e cache ]] || fail "the embedded VM did not use the installed snapshot"
