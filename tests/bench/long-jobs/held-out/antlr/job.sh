# ANTLR analyses a grammar, and then lexes and parses random programs with it.
# packages: antlr4
# libs: /usr/share/java/antlr4.jar /usr/share/java/antlr4-runtime.jar /usr/share/java/antlr3-runtime.jar /usr/share/java/stringtemplate4.jar /usr/share/java/treelayout.jar
set -euo pipefail

$VM -cp "$APP:$LIBS" Scripts $((200 * ${SCALE:-100} / 100))
