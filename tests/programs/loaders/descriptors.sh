# A jar takes one descriptor, and what java would have open already is usable with none free or after a rename.
# stress: 50000
source "$HERE/../support/check.sh"
vm -cp "$CLASSES" ClassPathSamples
mkdir probe lib
cp "$CLASSES"/DescriptorProbe*.class probe
tee lib/{1..99}.jar <plain.jar >lib/100.jar
after=$'\ncookie\nplain.jar!p/B'

equal "100$after" "$(ulimit -n 116 && vm -cp 'lib/*:probe' DescriptorProbe many)"
equal "100$after" "$(ulimit -n 116 && vm -cp 'lib/*:probe' DescriptorProbe second-loader)"
equal "true$after" "$(vm -Xbootclasspath/a:lib/1.jar -cp probe DescriptorProbe lib/1.jar)"
mkdir packed
"$JAVA_HOME/bin/jar" -J-XX:TieredStopAtLevel=1 -cf packed/probe.jar -C probe .
equal "202$after" "$(ulimit -n 32 && vm -cp packed/probe.jar:plain.jar DescriptorProbe none-free)"
