# Saxon turns a loan list into an HTML report with XSLT 3, and answers an XQuery about it.
# packages: libsaxonhe-java
set -euo pipefail
saxon() { $VM -cp /usr/share/java/Saxon-HE.jar "net.sf.saxon.$1" "${@:2}"; }

saxon Transform -s:"$HERE/loans.xml" -xsl:"$HERE/report.xsl" today=2024-03-15
# shellcheck disable=SC2016 # The variables are XQuery's.
saxon Query -s:"$HERE/loans.xml" '!method=json' \
    -qs:'array { for $loan in //loan group by $who := string($loan/@reader) order by $who return [$who, count($loan)] }'
