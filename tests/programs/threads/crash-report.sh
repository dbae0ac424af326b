# cjvm only
# A wild store ends the process, after a report with the Java stack.
source "$HERE/../support/check.sh"

ulimit -c 0
status=0
report=$(vm -cp "$CLASSES" Signalled crash 2>&1) || status=$?
equal 1 $((status != 0))
contains 'cjvm: fatal error: SIGSEGV at address 0x8' "$report"
contains $'\tat Signalled.main(Signalled.java:17)' "$report"
