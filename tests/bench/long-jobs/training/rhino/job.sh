# Rhino compiles a script to JVM classes, and the script parses, groups, sorts and prints web logs.
# packages: librhino-java
# libs: /usr/share/java/js.jar
set -euo pipefail

$VM -cp "$LIBS" org.mozilla.javascript.tools.shell.Main -version 200 -opt 9 "$HERE/logs.js" $((30 * ${SCALE:-100} / 100))
