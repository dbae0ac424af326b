# The Eclipse compiler builds many copies of a class with generics, lambdas and inner classes.
# packages: libecj-java
# libs: /usr/share/java/ecj.jar
set -euo pipefail

template=$(<"$HERE/Stock.template")
for ((i = 1; i <= 1 + 60 * ${SCALE:-100} / 100; i++)); do
    text=${template//THIS/$i}
    echo "${text//OTHER/$((i / 2 + 1))}" >"Stock$i.java"
done
$VM -cp "$LIBS" -Djdt.compiler.useSingleThread=true org.eclipse.jdt.internal.compiler.batch.Main -11 -g -proc:none -d out ./*.java
cat out/*.class | sha256sum
