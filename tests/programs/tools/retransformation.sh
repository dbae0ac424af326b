# A Java agent redefines and retransforms classes, of its own and of the JDK. Another wraps native methods.
source "$HERE/../support/check.sh"
printf '%s\n' 'Premain-Class: Retransformer' 'Can-Redefine-Classes: true' 'Can-Retransform-Classes: true' >manifest
"$JAVA_HOME/bin/jar" -J-XX:TieredStopAtLevel=1 cfm agent.jar manifest
vm -javaagent:agent.jar -cp "$CLASSES" Retransformer

printf '%s\n' 'Premain-Class: NativeWrapper' 'Can-Set-Native-Method-Prefix: true' >manifest
"$JAVA_HOME/bin/jar" -J-XX:TieredStopAtLevel=1 cfm wrapper.jar manifest
vm -javaagent:wrapper.jar -cp "$CLASSES" NativeWrapper
