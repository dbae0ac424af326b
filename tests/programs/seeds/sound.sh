# A correct program gets no false alarm.
# cjvm only
# stress: 50000
source "$HERE/../support/seeds.sh"

for name in $(cases Sound); do is_sound "$name"; done
