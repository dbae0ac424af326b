# SnakeYAML writes deployment files in block and flow style, and reads them back.
# packages: libyaml-snake-java
# libs: /usr/share/java/snakeyaml.jar
set -euo pipefail

$VM -cp "$APP:$LIBS" Deployments $((120 * ${SCALE:-100} / 100))
