# Saxon builds a tree of sales, and groups, sorts and formats it as HTML with XSLT 3.
# packages: libsaxonhe-java
# libs: /usr/share/java/Saxon-HE.jar
set -euo pipefail

$VM -cp "$LIBS" net.sf.saxon.Transform -it -xsl:"$HERE/sales.xsl" count=$((12000 * ${SCALE:-100} / 100)) | sha256sum
