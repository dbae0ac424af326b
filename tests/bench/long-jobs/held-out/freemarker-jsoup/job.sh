# FreeMarker renders the pages of a forum, and jsoup parses, searches and cleans them.
# packages: libfreemarker-java libjsoup-java
# libs: /usr/share/java/freemarker.jar /usr/share/java/jsoup.jar /usr/share/java/jsr305.jar
set -euo pipefail

$VM -cp "$APP:$LIBS" Forum $((100 * ${SCALE:-100} / 100))
