# Lucene analyses and indexes documents in memory, and answers phrase, prefix and Boolean queries.
# packages: liblucene8-java
# libs: /usr/share/java/lucene-core-8.7.0.jar /usr/share/java/lucene-analyzers-common-8.7.0.jar /usr/share/java/lucene-queryparser-8.7.0.jar
set -euo pipefail

$VM -cp "$APP:$LIBS" Search $((3000 * ${SCALE:-100} / 100))
