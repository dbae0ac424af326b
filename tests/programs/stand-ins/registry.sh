# The registry and the recorded fingerprints match, and the options turn stand-ins off. This holds on an unknown JDK too.
# cjvm only
source "$HERE/../support/check.sh"

listing() { vm -Xshare:off -XX:+PrintStandIns "$@" -version 2>/dev/null; }

# A row with no fingerprint matches no supported JDK. A fingerprint with no row has outlived it.
diff <(listing | sed -E 's/^\S+ +\S+ //' | sort) \
    <(sed -En 's|^0x\S+ /\* (.*) \*/$|\1|p' "$HERE/../../../src/jdk/fingerprints.inc" | sort -u) >&2

equal '' "$(listing -XX:-UseStandIns | grep '^on ')"
equal '' "$(listing -XX:DisableStandIns=lambdas,strings | grep -E '^on +\S+ (lambdas|strings)\b')"
contains ' numbers ' "$(listing -XX:DisableStandIns=lambdas,strings | grep '^on ')"
contains java.lang.invoke.LambdaMetafactory "$(vm -XX:-UseStandIns -verbose:class -cp "$CLASSES" LambdaSites)"
exits 1 "no family of stand-ins called 'lambda'" -XX:DisableStandIns=strings,lambda -version

# A class has one fingerprint, whether it is loaded or only previewed.
equal "$(listing)" "$(vm -XX:+PrintStandIns -version 2>/dev/null)"

# A cold boot borrows the verdicts of a snapshot, here one that was made without lambdas; but not for a patched library.
lender=-XX:SnapshotFile=$PWD/lender.snapshot
vm -Xshare:dump "$lender" -XX:DisableStandIns=lambdas >/dev/null
loaded() { vm -Xshare:off -verbose:class "$@" -cp "$CLASSES" LambdaSites; }
contains java.lang.invoke.LambdaMetafactory "$(loaded "$lender")"
mkdir patch
if stands_in lambdas; then
    [[ $(loaded "$lender" --patch-module java.base=patch) != *java.lang.invoke.LambdaMetafactory* ]] || fail "it borrowed"
fi
