// helper
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Loads the named classes, and prints all that depends on where they came from. */
public class ClassPathProbe {
    static final List<ProtectionDomain> DOMAINS = new ArrayList<>();

    static Object describe(Class<?> c) throws ReflectiveOperationException {
        ProtectionDomain domain = c.getProtectionDomain();
        DOMAINS.add(domain);
        CodeSource source = domain.getCodeSource();
        Package p = c.getPackage();
        return Arrays.asList(c.getMethod("origin").invoke(null), c.getClassLoader() == null ? null : c.getClassLoader().getName(),
                c.getModule().getName(), source == null ? null : source.getLocation(), DOMAINS.indexOf(domain), c.getSigners() != null,
                p == null ? null : Arrays.asList(p.getImplementationTitle(), p.getImplementationVersion(), p.getSpecificationVersion(), p.isSealed()));
    }

    public static void main(String[] names) {
        for (String name : names) {
            Object outcome;
            try {
                outcome = describe(name.endsWith("B") ? ClassLoader.getSystemClassLoader().loadClass(name) : Class.forName(name));
            } catch (ReflectiveOperationException | LinkageError | SecurityException e) {
                outcome = e instanceof NoClassDefFoundError ? e.getClass() : e;
            }
            System.out.println(name.concat(" ").concat(outcome.toString()));
        }
    }
}
