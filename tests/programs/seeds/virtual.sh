# Virtual threads take turns, and race, as platform threads do.
# cjvm only
# jdk: 21-
# stress: 50000
source "$HERE/../support/seeds.sh"

for name in $(cases VirtualCases faulty); do is_faulty "$name"; done
for name in $(cases VirtualCases sound); do is_sound "$name"; done
contains 'which thread #' "$(run VirtualCases.faultyOrder -Xexplore 2>&1)"
