# HSQLDB runs a library's loans in memory: transactions, indexes, joins and grouping.
# packages: libhsqldb-java
# libs: /usr/share/java/hsqldb.jar
set -euo pipefail

$VM -cp "$APP:$LIBS" Loans $((20000 * ${SCALE:-100} / 100))
