// flags: -Xint
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Arrays;
import java.util.stream.Collectors;

/** Whatever can be seen of a call stays the same once the hot translation has inlined it. */
public class Inlining {
    static final int HOT = 6000;

    interface Sized { int size(); }

    static class Box implements Sized {
        int content = 1;
        Box next;
        int content() { return content; }
        final int finalContent() { return content; }
        @Override public int size() { return content(); }
    }

    static class LateBox extends Box {
        @Override int content() { return 100; }
    }

    static int total(Box box, Sized sized) { return box.content() + sized.size(); }

    static int divide(int x, int y) { return x / y; }
    static int middle(int y) { return divide(12, y) + 1; }
    static int outer(int y) { return middle(y) + 1; }

    static int guarded(int y) {
        try {
            return middle(y);
        } catch (ArithmeticException e) {
            return -y - 1;
        }
    }

    static int viaFinal(Box box) { return box.finalContent(); }

    /** Changes its parameter, while the caller has the same local on its stack. */
    static int bump(int x) { return ++x; }

    static Box chain(Box first, boolean collect) {
        Box second = new Box();
        second.next = first;
        if (collect) System.gc();
        return second;
    }

    static String frames(Throwable thrown, int count) {
        return Arrays.stream(thrown.getStackTrace()).limit(count).map(StackTraceElement::getMethodName)
                .collect(Collectors.joining(" "));
    }

    static void laterClassesOverride() {
        Box box = new Box();
        for (int i = 0; i < HOT; i++) Check.equal(2, total(box, box));
        Check.equal(101, total(new LateBox(), box));
        Check.equal(8, total(box, () -> 7));
        Check.equal(101, total(box, new LateBox()));
        Check.equal("total", frames(Check.fails(NullPointerException.class, () -> total(null, box)), 1));
    }

    static void tracesAndHandlers() {
        for (int i = 0; i < HOT; i++) {
            Check.equal(6, outer(3));
            Check.equal(i + (i % 50 == 0 ? -1 : 13), i + guarded(i % 50 == 0 ? 0 : 1));
            Check.equal(1, viaFinal(new Box()));
            Check.equal(3 * i + 1, i + bump(i) + i);
        }
        Check.equal("divide middle outer", frames(Check.fails(ArithmeticException.class, () -> outer(0)), 3));
        Check.equal("viaFinal", frames(Check.fails(NullPointerException.class, () -> viaFinal(null)), 1));
    }

    static void collectionsSeeInlinedFrames() {
        for (int i = 0; i < HOT; i++) {
            Box made = chain(chain(new Box(), false), i == HOT - 1);
            Check.equal(3, made.content + made.next.content + made.next.next.content);
        }
    }

    static void localsOutliveTheirScope() {
        WeakReference<Object> weak = null;
        for (int i = 0; i < HOT; i++) {
            Object kept = new Object();
            weak = new WeakReference<>(kept);
            if (i == HOT - 1) {
                System.gc();
                Check.that(weak.get() == kept, "a local keeps its object");
            }
        }
    }

    /** The VM reads the parameters of a frame inside doPrivileged. */
    @SuppressWarnings("removal")
    static void privilegedFrames() {
        PrivilegedAction<Object> action = AccessController::getContext;
        for (int i = 0; i < HOT; i++) Check.that(AccessController.doPrivileged(action) != null, "a context");
    }

    static final Sized REPLACED = new Box();

    static int replacedSize() { return REPLACED.size(); }

    /** As mocking libraries do. */
    @SuppressWarnings({"deprecation", "removal"})
    static void staticFinalsMayChange() throws ReflectiveOperationException {
        for (int i = 0; i < HOT; i++) Check.equal(1, replacedSize());
        Field instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) instance.get(null);
        Field field = Inlining.class.getDeclaredField("REPLACED");
        unsafe.putObject(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field), (Sized) () -> 7);
        Check.equal(7, replacedSize());
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        staticFinalsMayChange();
        laterClassesOverride();
        tracesAndHandlers();
        collectionsSeeInlinedFrames();
        localsOutliveTheirScope();
        privilegedFrames();
    }
}
