# Each fault is found, reduced and replayed.
# cjvm only
# stress: 1000000000
source "$HERE/../support/seeds.sh"

for name in $(cases Faulty); do is_faulty "$name"; done
