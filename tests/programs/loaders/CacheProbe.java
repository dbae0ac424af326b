// helper
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.Arrays;

/** Runs the classes that CacheShuffles makes: from the class path, or from jars through a "url" or a "bytes" loader. */
public class CacheProbe {
    static final int PADS = 60;
    static final String[] USERS = {"Assign", "Leaf", "Merge", "Constant", "Busy"};

    public static void premain(String arguments, Instrumentation instrumentation) {
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
                if (name.startsWith("lib/")) System.out.println("agent " + name + " " + Arrays.hashCode(bytes));
                return null;
            }
        });
    }

    /** It tells what it is asked for, so that the order of loading is compared too. */
    static ClassLoader byBytes(ClassLoader files) {
        return new ClassLoader(null) {
            @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (name.startsWith("lib.")) System.out.println("finding " + name);
                try (InputStream in = files.getResourceAsStream(name.replace('.', '/') + ".class")) {
                    byte[] bytes = in.readAllBytes();
                    return defineClass(name, bytes, 0, bytes.length);
                } catch (Exception e) {
                    throw new ClassNotFoundException(name);
                }
            }
        };
    }

    public static void main(String[] args) throws Exception {
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        if (args.length > 0) {
            URL[] urls = new URL[args.length - 1];
            for (int i = 1; i < args.length; i++) urls[i - 1] = Path.of(args[i]).toUri().toURL();
            loader = new URLClassLoader(urls, null);
            if (args[0].equals("bytes")) loader = byBytes(loader);
        }
        for (int i = 0; i < PADS; i++) Class.forName("lib.pad.P" + i, true, loader);
        Class.forName("lib.pad.Fresh", true, loader);
        for (String user : USERS) {
            try {
                System.out.println(user + " " + Class.forName("lib.a." + user, true, loader).getMethod("run").invoke(null));
            } catch (ReflectiveOperationException e) {
                System.out.println(user + " " + e + " " + e.getCause());
            } catch (LinkageError e) {
                System.out.println(user + " " + e.toString().replaceAll("@\\p{XDigit}+", "").lines().findFirst().get());
            }
        }
    }
}
