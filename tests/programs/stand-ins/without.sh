# The class library links every kind of site itself, with the same results.
# cjvm only
# stress: 1000000000
source "$HERE/../support/check.sh"

for program in LambdaSites ConcatenationSites RecordMethods VariableHandles SiteErrors; do
    vm -XX:-UseStandIns -cp "$CLASSES" "$program"
done
vm -XX:DisableStandIns=var_handles -XX:HotThreshold=1 -cp "$CLASSES" VariableHandles
