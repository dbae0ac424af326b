# Running a source file, by its name or with --source, and the forms of main that the JDK allows.
source "$HERE/../support/check.sh"

echo 'class Sum { public static void main(String[] a) { System.out.print(a[0] + a[1]); System.exit(4); } }' >Sum.java
exits 4 'onetwo' Sum.java one two
((JDK >= 21)) || exit 0
{
    echo '#!/usr/bin/env cjvm'
    echo 'String word = "instance"; void main() { System.out.print(word); }'
} >script
exits 0 'instance' --enable-preview --source "$JDK" script

echo 'class Loud { public static void main(String[] a) { System.out.print(System.getProperty("sun.java.command")); } }' >Loud.JAVA
[[ $(vm Loud.JAVA one) == jdk.compiler/com.sun.tools.javac.launcher.*' Loud.JAVA one' ]] || fail "Loud.JAVA has another command"
