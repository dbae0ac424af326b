import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Lesson 12: each kind of OutOfMemoryError. */
public class Exhaust {
    static final List<Object> kept = new ArrayList<>();

    public static void main(String[] args) {
        for (String area : args) {
            try {
                while (true) {
                    kept.add(take(area));
                }
            } catch (OutOfMemoryError e) {
                kept.clear();
                System.out.println(e);
            }
        }
    }

    static Object take(String area) {
        return switch (area) {
            case "heap" -> new byte[3_000_000];
            case "array" -> new byte[Integer.MAX_VALUE];
            case "direct" -> ByteBuffer.allocateDirect(300_000);
            case "classes" -> newClass();
            default -> startThread();
        };
    }

    static Object newClass() {
        return Proxy.newProxyInstance(new ClassLoader() {},
            new Class<?>[] {Runnable.class}, (p, m, a) -> null);
    }

    static Thread startThread() {
        Thread thread = new Thread(null, null, "huge", 1L << 60);
        thread.start();
        return thread;
    }
}
