# Guava's splitters, caches, tables, range sets, graphs and hashes digest a stream of flights.
# packages: libguava-java
# libs: /usr/share/java/guava.jar /usr/share/java/error_prone_annotations.jar /usr/share/java/jsr305.jar
set -euo pipefail

$VM -cp "$APP:$LIBS" Flights $((45 * ${SCALE:-100} / 100))
