import java.io.InputStream;
import java.lang.reflect.Method;

/**
 * On JDK 17 the 16th reflective call generates an accessor class in a DelegatingClassLoader. The VM must resolve that
 * class's names as the parent loader, so a class that the parent has defined is found without asking it again.
 */
public class AccessorAsksLoader {
    static final String TARGET = "AccessorAsksLoader$Target";

    public static class Target {
        public static int answer() { return 42; }
    }

    /** Child-first, and without the customary findLoadedClass. */
    static class Eager extends ClassLoader {
        int asked;

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.equals(TARGET)) return super.loadClass(name, resolve);
            asked++;
            try (InputStream in = getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Eager loader = new Eager();
        Method answer = Class.forName(TARGET, true, loader).getMethod("answer");
        for (int i = 0; i < 40; i++) Check.equal(42, answer.invoke(null));
        Check.equal(1, loader.asked);
    }
}
