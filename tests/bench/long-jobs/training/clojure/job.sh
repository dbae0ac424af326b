# Clojure compiles a script that keeps a ledger in persistent maps, with lazy sequences, multimethods and the reader.
# packages: libclojure-java
# libs: /usr/share/java/clojure.jar
set -euo pipefail

$VM -cp "$LIBS" clojure.main "$HERE/ledger.clj" $((20 * ${SCALE:-100} / 100))
