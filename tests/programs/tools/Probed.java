// helper
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** The program of jvmti.sh. Its native methods are in the agent, probe.c, which knows the line of `twice`. */
public class Probed {
    interface Named { int SIDES = 0; }

    static class Base { short small = -3; }

    // By the specification's rule these fields have the numbers 2 to 5.
    static final class Shape<T> extends Base implements Named {
        private volatile int size = 70_000;
        T content;
        Object[] parts;
        static Object shared;

        long twice(long value) {
            return value + value;
        }

        native void unbound();
    }

    static class Booted { }

    public static class Late {
        @Override public String toString() { return "plain"; }
    }

    static native void checkClass(Class<?> shape, Class<?> array, Class<?> primitive, Class<?> hidden);
    static native void checkMembers(Class<?> shape);
    static native byte[] constantPool(Class<?> cls);
    static native void openLang(Module to);
    static native int rebound();
    static native int wrapped_answer();
    static int answer() { return wrapped_answer() + 1; }
    static native void tag(Object object, long tag);
    static native long tagOf(Object object);
    static native Object objectWith(long tag);
    static native long collect();
    static native String referrers(long tag);
    static native String primitivesOfTagged(Class<?> cls);
    static native int instances(Class<?> cls);
    static native String references(Object object);
    static native void playWith(Thread partner);
    static native boolean isWaitInterrupted(long millis);
    static native void hearLoadsOnlyOf(Thread thread);
    static native void hearUnloading();

    static void classes() throws Exception {
        new Shape<String>();
        Runnable lambda = () -> { };
        checkClass(Shape.class, int[][].class, void.class, lambda.getClass());
        checkMembers(Shape.class);
        String file = new String(Probed.class.getResourceAsStream("Probed$Shape.class").readAllBytes(), StandardCharsets.ISO_8859_1);
        Check.equal(10, file.indexOf(new String(constantPool(Shape.class), StandardCharsets.ISO_8859_1)));
        Check.equal(null, Class.forName("Probed$Booted").getClassLoader());
        openLang(Probed.class.getModule());
        Check.that(String.class.getModule().isOpen("java.lang", Probed.class.getModule()), "java.lang is open");
        Check.equal(2, rebound());
        Check.equal(43, answer());
    }

    static void tell(String story, String... parts) {
        Check.equal(Set.of(parts), Set.of(story.split(";")));
    }

    static void awaitFreed(long sum) throws Exception {
        while (collect() < sum) Thread.sleep(1);
        Check.equal(sum, collect());
    }

    static void heap() throws Exception {
        Shape<Object> shape = new Shape<>();
        int[] numbers = {1, 2, 9};
        shape.content = Shape.shared = numbers;
        shape.parts = new Object[] {null, numbers, new String("añ€")};
        tag(shape, 1);
        tag(numbers, 2);
        tag(shape.parts, 4);
        tag(shape.parts[2], 5);
        tag(Shape.class, 6);
        for (int i = 0; i < 100; i++) tag(new Object(), 7);
        awaitFreed(700);
        Check.that(objectWith(2) == numbers && objectWith(7) == null, "tags follow their objects");
        tell(referrers(2), "kind 2 index 3 from 1", "kind 3 index 1 from 4", "kind 8 index 5 from 6", "global");
        tell(references(shape), "kind 1 index -1 to 6", "kind 2 index 3 to 2", "kind 2 index 4 to 4");
        tell(primitivesOfTagged(Shape.class), "S field 1 is -3", "I field 2 is 70000");
        tell(primitivesOfTagged(String.class), "text of 3 ends in 8364");
        tell(primitivesOfTagged(int[].class), "I array of 3 ends in 9");
        Check.equal(3, tagOf(numbers));
        Check.equal(1, instances(Base.class));
        for (Object each : List.of(shape, numbers, shape.parts, shape.parts[2])) tag(each, 0);
    }

    static void threads() throws Exception {
        Thread partner = new Thread(() -> { throw new AssertionError(); });
        playWith(partner);
        partner.join();
        Check.that(partner.isDaemon(), "an agent's thread is a daemon");
        Check.that(!isWaitInterrupted(1), "a wait times out");
        new Thread(Thread.currentThread()::interrupt).start();
        Check.that(isWaitInterrupted(0) && !Thread.interrupted(), "an interrupt ends a wait, and is cleared");
    }

    static void loadLate() {
        try (var loader = new URLClassLoader(new URL[] {Path.of(System.getProperty("java.class.path")).toUri().toURL()}, null)) {
            Check.equal("slain", loader.loadClass("Probed$Late").getConstructor().newInstance().toString());
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Check.equal("changed", System.getProperty("probed"));
        classes();
        heap();
        threads();
        hearUnloading();
        hearLoadsOnlyOf(Thread.currentThread());
        loadLate();
        Thread other = new Thread(Probed::loadLate);
        other.start();
        other.join();
        other = null;
        awaitFreed(2700);
        Check.fails(OutOfMemoryError.class, () -> tag(new long[1 << 24], 0));
        if (args.length > 0) System.exit(0);
    }
}
