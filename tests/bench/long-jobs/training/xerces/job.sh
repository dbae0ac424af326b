# Xerces parses and validates mail against a schema; regular expressions and streams then sum it up.
# packages: libxerces2-java
# libs: /usr/share/java/xercesImpl.jar
set -euo pipefail

$VM -cp "$APP:$LIBS" Mail "$HERE/mail.xsd" $((25 * ${SCALE:-100} / 100))
