#!/usr/bin/env bash
# Random valid methods give the JDK's results at every effort of the translator, while the heap moves, and
# while their code is taken back.
# FIRST_SEED and SEEDS choose a longer run.
# stress: 50000
set -euo pipefail
program=(-cp "$CLASSES" RandomMethods)
seeds=(. "${FIRST_SEED:-1}" "${SEEDS:-12}")
"$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 "${program[@]}" write "${seeds[@]}"
"$JAVA_HOME/bin/java" -Xint "${program[@]}" run "${seeds[@]}" >expected
for flags in -Xliteral '' -XX:HotThreshold=1 -XX:HotThreshold=3 '-XX:HotThreshold=2 -XX:GCStress=211' \
    '-XX:HotThreshold=2 -XX:GCStress=307 -XX:TakeBackStress=1'; do
    echo "flags: $flags"
    # shellcheck disable=SC2086
    "$BUILD/cjvm" $flags "${program[@]}" run "${seeds[@]}" >actual
    diff expected actual
done
"$BUILD/cjvm" -XX:HotThreshold=2 -XX:TakeBackStress=2 "${program[@]}" run-disturbed "${seeds[@]}" >actual
diff expected actual
