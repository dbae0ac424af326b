# Gson writes nested objects by reflection, and reads them back both as objects and as a tree.
# packages: libgoogle-gson-java
# libs: /usr/share/java/gson.jar
set -euo pipefail

$VM -cp "$APP:$LIBS" Playlists $((150 * ${SCALE:-100} / 100))
