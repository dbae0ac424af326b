# The intrinsics give what the library's own Java gives, on seeded random input.
# cjvm only
# stress: 1000000000
source "$HERE/../support/check.sh"

vm -XX:-UseStandIns -cp "$CLASSES" RandomCalls >java
vm -cp "$CLASSES" RandomCalls >stand-ins
diff java stand-ins >&2
# A job that always throws would agree too.
equal '' "$(grep -v '^public ' java | grep ' 0 [0-9a-f]*$')"
