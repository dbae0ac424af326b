#!/usr/bin/env bash
# -Xtrace and -Xrecord follow a class through its redefinitions.
# cjvm only
# stress: 50000
# shellcheck source=tests/programs/tools/editions.bash
source "$HERE/editions.bash"

equal 1125 "$(vm "${agent[@]}" '-Xtrace:TracedEditions*' -Xrecord:run.html TracedEditions 2>trace)"

# Each call shows the operands of its own edition.
equal '101 104 107 110 113 116 119 122 125 128' \
    "$(grep -B1 ': ireturn' trace | sed -En 's/.*: iadd +stack \[int ([0-9]+)\] .*/\1/p' | xargs)"
# A frame that is running goes on in the old one, and is not pushed again.
equal 9 "$(grep -c '^-> push frame .*Subject.renew' trace)"
# The page has the bytecode of each.
equal 10 "$(grep -c '^{"kind":"method".*Subject.sum"' run.html)"
