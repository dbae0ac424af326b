# shellcheck shell=bash
# For the scripts that redefine classes with Editions. It sets $agent, the options that load it.
# shellcheck source=tests/programs/support/check.sh
source "$HERE/../support/check.sh"
printf '%s\n' 'Premain-Class: Editions' 'Can-Redefine-Classes: true' >manifest
"$JAVA_HOME/bin/jar" -J-XX:TieredStopAtLevel=1 cfm agent.jar manifest
# shellcheck disable=SC2034
agent=(-javaagent:agent.jar -cp "$CLASSES")
