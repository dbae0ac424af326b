# The sites that javac writes are linked without the class library's bootstrap methods and class writers.
# cjvm only
source "$HERE/../support/check.sh"

# lacks PROGRAM CLASS [ARGUMENT]: the program passes, and never loads that class.
lacks() {
    local loaded
    loaded=$(vm -Xshare:off -verbose:class -cp "$CLASSES" "$1" "${@:3}")
    contains "$1" "$loaded"
    [[ $loaded != *"$2"* ]] || fail "$1 loads $2"
}

lacks LambdaSites java.lang.invoke.LambdaMetafactory
lacks ConcatenationSites java.lang.invoke.ConstantCallSite
lacks RecordMethods java.lang.runtime.ObjectMethods
lacks ProxyClasses PrimitiveTypeInfo usual
if ((JDK >= 21)); then
    lacks PatternSwitches java.lang.runtime.SwitchBootstraps
fi
