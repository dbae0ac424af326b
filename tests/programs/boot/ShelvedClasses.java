// flags: --add-opens java.base/java.lang=ALL-UNNAMED -ea
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;

/** A snapshot's classes outside java.base are out of sight until they are asked for, and then like any others. */
public class ShelvedClasses {
    static final ClassLoader APPLICATION = ClassLoader.getSystemClassLoader();
    static final String LIST = "com.sun.tools.javac.util.List";

    static Object findLoaded(ClassLoader loader, String name) throws ReflectiveOperationException {
        Method find = ClassLoader.class.getDeclaredMethod("findLoadedClass", String.class);
        find.setAccessible(true);
        return find.invoke(loader, name);
    }

    static boolean hasPackage(String name) {
        return Arrays.stream(Package.getPackages()).anyMatch(each -> each.getName().equals(name));
    }

    public static void main(String[] args) throws Exception {
        Check.equal(null, findLoaded(APPLICATION, LIST));
        Check.equal(null, findLoaded(APPLICATION.getParent(), "java.sql.Date"));
        for (String name : new String[] {"com.sun.tools.javac.util", "java.sql", "org.w3c.dom"}) Check.equal(false, hasPackage(name));

        // Only the loaders that would find a class do so.
        Check.fails(ClassNotFoundException.class, () -> Class.forName("java.sql.Date", false, null));
        Check.fails(ClassNotFoundException.class, () -> Class.forName(LIST, false, new URLClassLoader(new URL[0], null)));

        Class<?>[] found = new Class<?>[4];
        Thread[] threads = new Thread[found.length];
        for (int i = 0; i < threads.length; i++) {
            int place = i;
            threads[i] = new Thread(() -> found[place] = Class.forName(ModuleLayer.boot().findModule("jdk.compiler").get(), LIST));
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        for (Class<?> each : found) Check.equal(findLoaded(APPLICATION, LIST), each);
        Check.equal(APPLICATION, found[0].getClassLoader());
        Check.equal("jrt:/jdk.compiler", found[0].getProtectionDomain().getCodeSource().getLocation().toString());
        Check.equal(true, APPLICATION.getDefinedPackage("com.sun.tools.javac.util") != null);

        // This class is reached through javac's code, and has never been asked for by name.
        Class<?> tool = javax.tools.ToolProvider.getSystemJavaCompiler().getStandardFileManager(null, null, null).getClass();
        Check.equal(found[0].getProtectionDomain(), tool.getProtectionDomain());
        Check.equal(tool, Class.forName(tool.getName()));

        Check.equal("jrt:/java.sql", java.sql.Date.class.getProtectionDomain().getCodeSource().getLocation().toString());
        Check.equal(null, org.w3c.dom.Node.class.getClassLoader());
        Check.equal(true, hasPackage("java.sql") && hasPackage("org.w3c.dom"));
    }
}
