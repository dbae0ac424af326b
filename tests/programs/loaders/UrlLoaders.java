import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.security.PermissionCollection;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Manifest;
import java.util.stream.IntStream;

/** A URLClassLoader that has defined enough classes for the VM to step in. With an argument, the VM must. */
public class UrlLoaders {
    static class Realm extends URLClassLoader {
        final List<String> calls = new ArrayList<>();
        boolean libraryDefines;

        Realm(String... files) throws Exception {
            super(new URL[0], null);
            add("warm.jar");
            for (int i = 0; i < 20; i++) loadClass("warm.W" + i);
            for (String file : files) add(file);
            Check.fails(ClassNotFoundException.class, () -> loadClass("Absent")); // The VM searches only what is open.
            calls.clear();
        }

        void add(String file) throws IOException { addURL(Path.of(file).toUri().toURL()); }

        Class<?> find(String name) throws ClassNotFoundException { return findClass(name); }

        Object origin(String name) throws Throwable { return Asm.call(loadClass(name), "origin"); }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals("p.A"))
                libraryDefines = StackWalker.getInstance().walk(s -> s.anyMatch(f -> f.getMethodName().equals("defineClass")));
            return super.loadClass(name, resolve);
        }

        @Override protected Package definePackage(String name, Manifest manifest, URL url) {
            calls.add(name);
            return super.definePackage(name, manifest, url);
        }

        @Override protected PermissionCollection getPermissions(CodeSource source) {
            calls.add(source.getLocation().getPath().replaceFirst(".*/(?=.)", ""));
            return super.getPermissions(source);
        }
    }

    static void order() throws Throwable {
        Realm realm = new Realm("absent.jar", "first.jar", "folder", "second.jar");
        for (String name : List.of("A", "B", "C")) Check.equal("first.jar!p/" + name, realm.origin("p." + name));
        Check.equal("chained.jar!p/D", realm.origin("p.D"));
        for (String name : List.of("E", "F")) Check.equal("folder", realm.origin("p." + name));
        for (String name : List.of("G", "H")) Check.equal("second.jar!p/" + name, realm.origin("p." + name));
        Check.equal("first.jar!p/I", realm.origin("p.I"));
        Check.equal(List.of("p", "first.jar", "chained.jar", "folder/", "second.jar"), realm.calls);
        Check.that(realm.loadClass("p.A").getProtectionDomain() == realm.loadClass("p.C").getProtectionDomain(), "one domain");
        Check.equal(Path.of("second.jar").toUri().toURL(), realm.loadClass("p.H").getProtectionDomain().getCodeSource().getLocation());
        Check.equal("7", realm.loadClass("p.C").getPackage().getImplementationVersion());
        Check.fails(ClassNotFoundException.class, "p.Absent", () -> realm.loadClass("p.Absent"));
        Check.fails(LinkageError.class, () -> realm.find("p.I"));
        Check.fails(NoClassDefFoundError.class, "IllegalName: p/J", () -> realm.find("p/J"));
        Check.fails(NullPointerException.class, () -> realm.find(null));
        realm.close();
        Check.fails(ClassNotFoundException.class, "p.J", () -> realm.loadClass("p.J"));
    }

    static void oddJars() throws Throwable {
        Realm sealed = new Realm("sealed.jar", "first.jar");
        sealed.loadClass("p.A");
        Check.fails(SecurityException.class, () -> sealed.loadClass("p.B"));
        Check.fails(SecurityException.class, () -> sealed.loadClass("p.I"));

        Realm versioned = new Realm("versioned.jar");
        versioned.loadClass("p.A");
        Check.equal("versioned.jar!META-INF/versions/11/p/B", versioned.origin("p.B"));

        Realm replaced = new Realm("replaced.jar");
        replaced.loadClass("p.A");
        Files.delete(Path.of("replaced.jar"));
        ClassPathSamples.jar("replaced.jar", null, "p/C");
        Check.equal("replaced.jar!p/B", replaced.origin("p.B"));
        Check.fails(ClassNotFoundException.class, () -> replaced.loadClass("p.C"));
    }

    public static void main(String[] args) throws Throwable {
        ClassPathSamples.jar("warm.jar", null, IntStream.range(0, 20).mapToObj(i -> "warm/W" + i).toArray(String[]::new));
        ClassPathSamples.jar("first.jar", "Class-Path: chained.jar\nImplementation-Version: 7\n", "p/A", "p/B", "p/C", "p/I", "p/J");
        ClassPathSamples.jar("chained.jar", null, "p/C", "p/D");
        ClassPathSamples.folder("folder", "p/B", "p/D", "p/E", "p/F");
        ClassPathSamples.jar("second.jar", null, "p/F", "p/G", "p/H", "p/I");
        ClassPathSamples.jar("sealed.jar", "Sealed: true\n", "p/A");
        ClassPathSamples.jar("versioned.jar", "Multi-Release: true\n", "p/A", "p/B", "META-INF/versions/11/p/B");
        ClassPathSamples.jar("replaced.jar", null, "p/A", "p/B");
        order();
        oddJars();

        Files.write(Path.of("folder/p/Sub.class"), new Asm(55, "public p/Sub extends p/A").bytes());
        Realm realm = new Realm("folder", "first.jar");
        realm.loadClass("p.E");
        Check.equal("p.A", realm.loadClass("p.Sub").getSuperclass().getName());
        Check.that(args.length == 0 || !realm.libraryDefines, "the VM defines p.Sub");
        System.gc();
    }
}
