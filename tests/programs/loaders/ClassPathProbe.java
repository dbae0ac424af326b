// helper
import java.io.IOException;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Loads the named classes, and prints all that depends on where they came from. A name with a slash is a resource's. */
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

    static Object locate(String name) throws IOException {
        return Arrays.asList(ClassLoader.getSystemResource(name), Collections.list(ClassLoader.getSystemResources(name)));
    }

    public static void main(String[] names) throws IOException {
        for (String name : names) {
            Object outcome;
            try {
                outcome = name.contains("/") ? locate(name)
                        : describe(name.endsWith("B") ? ClassLoader.getSystemClassLoader().loadClass(name) : Class.forName(name));
            } catch (ReflectiveOperationException | LinkageError | SecurityException e) {
                outcome = e instanceof NoClassDefFoundError ? e.getClass() : e;
            }
            System.out.println(name.concat(" ").concat(outcome.toString()));
        }
    }
}
