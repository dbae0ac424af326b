# The names in a manifest are compared as ASCII, even where "I" is not the capital of "i".
source "$HERE/../support/check.sh"
localedef -i tr_TR -f ISO-8859-9 ./tr_TR || exit 77
vm -cp "$CLASSES" ClassPathSamples
contains '[lower, null' "$(VM="env LOCPATH=. LC_ALL=tr_TR $VM" vm -cp "lower.jar:$CLASSES" ClassPathProbe p.A)"
