# The sites that javac writes are linked without the class library's bootstrap methods and class writers.
# cjvm only
source "$HERE/../support/check.sh"

# lacks FAMILY PROGRAM CLASS [ARGUMENT]: with that stand-in the program passes, and never loads that class.
lacks() {
    local loaded
    stands_in "$1" || return 0
    shift
    loaded=$(vm -Xshare:off -verbose:class -cp "$CLASSES" "$1" "${@:3}")
    contains "$1" "$loaded"
    [[ $loaded != *"$2"* ]] || fail "$1 loads $2"
}

lacks lambdas LambdaSites java.lang.invoke.LambdaMetafactory
lacks concatenation ConcatenationSites java.lang.invoke.ConstantCallSite
lacks records RecordMethods java.lang.runtime.ObjectMethods
lacks proxies ProxyClasses PrimitiveTypeInfo usual
if ((JDK >= 21)); then
    lacks switches PatternSwitches java.lang.runtime.SwitchBootstraps
fi
