# The smallest program defines a class, and so uses metaspace beyond the snapshot's.
# cjvm only
source "$HERE/../support/check.sh"
summary=$(vm -XX:+PrintGCDetails -cp "$CLASSES" Echo | grep Metaspace | tail -n 1)
[[ $summary =~ used\ [1-9][0-9]*K ]] || fail "$summary"
