# Arguments, argument files, the three variables, class paths and jars.
source "$HERE/../support/check.sh"
cp "$CLASSES"/Echo*.class .

equal 'é€| |*|@x|' "$(vm Echo 'é€' ' ' '*' @x '')"
printf '\xEF\xBB\xBF# comment\r\n"-Da=1 2" -Db=x\r\n' >first
echo 'Echo ?a' >second
equal '1 2|x|@first' "$(vm @first @second '?b' @first)"
exits 1 "could not open \`absent'" @absent Echo

equal 'tool|launcher|line|last' "$(JAVA_TOOL_OPTIONS='-Da=tool -Db=tool' JDK_JAVA_OPTIONS='-Db=launcher -Dc=launcher' \
    _JAVA_OPTIONS=-Dd=last vm -Dc=line -Dd=line Echo '?a' '?b' '?c' '?d')"
JAVA_TOOL_OPTIONS=-ea exits 0 'Picked up JAVA_TOOL_OPTIONS: -ea' Echo
JDK_JAVA_OPTIONS=Echo exits 1 'Cannot specify main class in environment variable' Echo
JDK_JAVA_OPTIONS='-jar x' exits 1 'Option -jar is not allowed in environment variable' Echo

equal 'true,false' "$(vm -ea Echo '?assertions')"
equal 'false,true' "$(vm -esa Echo '?assertions')"
equal 'false,true' "$(vm -ea -da:Echo -ea:java.util... Echo '?assertions')"
equal 'boot' "$(vm -Xbootclasspath/a:. Echo '?loader')"
equal 'true|null' "$(vm --add-opens java.base/java.lang=ALL-UNNAMED Echo '?open' '?jdk.module.addopens.0')"
equal 1 "$(vm --limit-modules java.base Echo '?modules')"
contains '-Xss2m --add-reads=java.sql=java.desktop' "$(vm -Xss2m -cp . --add-reads java.sql=java.desktop Echo '?options')"

mkdir lib
printf 'Main-Class: Echo\nAdd-Opens: java.base/java.lang\n' >manifest
"$JAVA_HOME/bin/jar" -J-Xint cfm lib/app.jar manifest Echo.class
touch lib/notes.txt
equal . "$(vm Echo '?java.class.path')"
equal 'lib/app.jar:none/*' "$(vm -cp 'lib/*:none/*' Echo '?java.class.path')"
equal 'lib/app.jar' "$(CLASSPATH='lib/*' vm Echo '?java.class.path')"
equal 'lib/app.jar|true' "$(vm -cp other -jar lib/app.jar '?java.class.path' '?open')"
equal '' "$(vm --dry-run Echo hello)"
equal 'joined hook' "$(vm "Echo\$Outlived")"

exits 1 'Exception in thread "main" java.lang.IllegalStateException: thrown' "Echo\$Throws"
exits 1 'Could not find or load main class Absent' Absent
exits 1 'Unable to access jarfile absent.jar' -jar absent.jar
exits 1 'Invalid or corrupt jarfile manifest' -jar manifest
exits 1 'Module no.such not found' --add-modules no.such Echo
exits 1 'Unrecognized option: -Xnosuch' -Xnosuch Echo
equal tuned "$(vm -XX:-G1UseAdaptiveIHOP -XX:+G1UseAdaptiveIHOP -XX:Tier3InvocationThreshold=100 -Xmaxf0.9 Echo tuned)"
exits 1 'Usage:'
exits 0 "version \"$JDK" -version
exits 0 'java.base@' --list-modules
exits 0 'exports java.sql' --describe-module java.sql
exits 0 'java.home = ' -XshowSettings:properties -version
