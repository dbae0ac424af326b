import java.io.InputStream;
import java.util.function.Function;
import java.util.function.IntSupplier;

/** A class that a lambda or a record's method names, and that cannot be loaded, fails the site as it is linked. */
public class SiteErrors {
    public static class Part { }

    public static class Hashes implements IntSupplier {
        record Holder(Part part) { }

        @Override public int getAsInt() { return new Holder(null).hashCode(); }
    }

    public static class Captures implements IntSupplier {
        @Override public int getAsInt() {
            Function<Part, Object> function = part -> null;
            return function.hashCode();
        }
    }

    /** Refuses Part only once, so a VM that asks again goes on as if nothing had happened. */
    static class Flaky extends ClassLoader {
        Throwable refusal;

        Flaky(Throwable refusal) { this.refusal = refusal; }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("SiteErrors")) return super.loadClass(name, resolve);
            if (name.endsWith("$Part") && refusal != null) {
                Throwable thrown = refusal;
                refusal = null;
                if (thrown instanceof ClassNotFoundException missing) throw missing;
                if (thrown instanceof Error error) throw error;
                throw (RuntimeException) thrown;
            }
            try (InputStream in = getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static Class<?> failure(String user, Throwable refusal) throws Exception {
        IntSupplier site = (IntSupplier) Class.forName("SiteErrors$" + user, true, new Flaky(refusal)).getConstructor().newInstance();
        try {
            site.getAsInt();
            return null;
        } catch (Throwable thrown) {
            return thrown.getClass();
        }
    }

    public static void main(String[] args) throws Exception {
        for (String user : new String[] {"Hashes", "Captures"}) {
            Check.equal(NoClassDefFoundError.class, failure(user, new ClassNotFoundException()));
            Check.equal(ClassFormatError.class, failure(user, new ClassFormatError()));
            Check.equal(BootstrapMethodError.class, failure(user, new IllegalStateException()));
        }
    }
}
