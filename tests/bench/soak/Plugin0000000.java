import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/** What each of Soak's loaders defines. It makes the VM link lambdas, a record, a proxy and a method handle. */
public class Plugin0000000 implements IntFunction<String> {
    record Pair(int first, int second) {}

    private final IntUnaryOperator remainder = (IntUnaryOperator) Proxy.newProxyInstance(
        getClass().getClassLoader(), new Class<?>[] {IntUnaryOperator.class},
        (proxy, method, arguments) -> (Integer) arguments[0] % 7);

    public static int twice(int number) {
        return 2 * number;
    }

    int negate(int number) {
        return -number;
    }

    @Override
    public String apply(int number) {
        try {
            IntUnaryOperator next = each -> each + 1;
            Object doubled = getClass().getMethod("twice", int.class).invoke(null, number);
            int negated = (int) MethodHandles.lookup()
                              .findVirtual(getClass(), "negate", MethodType.methodType(int.class, int.class))
                              .invokeExact(this, number);
            return new Pair(next.applyAsInt(number), (Integer) doubled) + " " + negated + " "
                + remainder.applyAsInt(number);
        } catch (Throwable failure) {
            throw new AssertionError(failure);
        }
    }

    @Override
    public String toString() {
        return "Plugin0000000";
    }
}
