import java.io.IOException;
import java.io.InputStream;
import java.security.ProtectionDomain;
import java.util.function.Supplier;

/** Linking a lambda may load its nest host, and a loader may collect. The lambda still gets its host's domain. */
public class LateNestHost {
    public static class Member implements Supplier<Runnable> {
        public Member() { }

        @Override public Runnable get() { return () -> { }; }
    }

    static class CollectingLoader extends ClassLoader {
        final ProtectionDomain domain = new ProtectionDomain(null, null);

        CollectingLoader() { super(null); }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals("LateNestHost")) System.gc();
            try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length, domain);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        CollectingLoader loader = new CollectingLoader();
        Supplier<?> member = (Supplier<?>) loader.loadClass("LateNestHost$Member").getConstructor().newInstance();
        Class<?> lambda = member.get().getClass();
        Check.that(lambda.getProtectionDomain() == loader.domain, "the same domain");
        Check.equal("LateNestHost", lambda.getNestHost().getName());
    }
}
