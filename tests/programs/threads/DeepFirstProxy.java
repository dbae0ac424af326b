// flags: -Xss256k
// stress: 1000000000
import java.lang.reflect.*;

/** Making the first proxy of a run with no stack to spare works, or loses a class whose initialiser overflowed. It does not spin. */
public class DeepFirstProxy {
    private static final InvocationHandler HANDLER = (proxy, method, arguments) -> null;

    /** Tries at every depth from the deepest up, until there is room. */
    private static Object proxyAtTheBottom() {
        try {
            return proxyAtTheBottom();
        } catch (StackOverflowError error) {
            return Proxy.newProxyInstance(DeepFirstProxy.class.getClassLoader(), new Class<?>[] {Runnable.class}, HANDLER);
        }
    }

    public static void main(String[] args) {
        try {
            ((Runnable) proxyAtTheBottom()).run();
        } catch (NoClassDefFoundError error) {
            Check.equal(true, error.getMessage().startsWith("Could not initialize class "));
        }
    }
}
