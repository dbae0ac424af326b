# A Java agent redefines and retransforms classes, of its own and of the JDK.
source "$HERE/../support/check.sh"
printf '%s\n' 'Premain-Class: Retransformer' 'Can-Redefine-Classes: true' 'Can-Retransform-Classes: true' >manifest
"$JAVA_HOME/bin/jar" -J-XX:TieredStopAtLevel=1 cfm agent.jar manifest
vm -javaagent:agent.jar -cp "$CLASSES" Retransformer
