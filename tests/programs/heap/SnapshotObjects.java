// flags: -Xmx32m --add-opens java.base/java.lang=ALL-UNNAMED
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;

/** Objects that only the JDK's earliest objects refer to. A full collection of a small heap does not trace those. */
public class SnapshotObjects {
    static final Class<?>[] HOLDERS = {Object.class, String.class, Integer.class, int.class, Thread.class, Runnable.class};

    static final ClassValue<int[]> NOTES = new ClassValue<>() {
        int count;

        @Override protected int[] computeValue(Class<?> type) { return new int[] {++count}; }
    };

    static Object[] ballast;

    /** Each round frees the ballast below the notes, so that they move. */
    static void heldObjectsSurviveAndMove() {
        for (int round = 0; round < 4; round++) {
            ballast = new Object[20_000];
            System.gc();
            for (Class<?> holder : HOLDERS) {
                NOTES.remove(holder);
                NOTES.get(holder);
            }
            System.gc();
            ballast = null;
            System.gc();
            for (int i = 0; i < HOLDERS.length; i++) Check.equal(round * HOLDERS.length + i + 1, NOTES.get(HOLDERS[i])[0]);
        }
    }

    /** Stores an object in an array that the library made while booting, and makes that array garbage. */
    @SuppressWarnings("removal")
    static WeakReference<Object> hideInGarbage() throws Exception {
        ThreadGroup system = Thread.currentThread().getThreadGroup().getParent();
        Field groups = ThreadGroup.class.getDeclaredField("groups");
        groups.setAccessible(true);
        ThreadGroup[] early = (ThreadGroup[]) groups.get(system);
        groups.set(system, early.clone());
        early[0] = new ThreadGroup("hidden");
        early[0].destroy();
        return new WeakReference<>(early[0]);
    }

    public static void main(String[] args) throws Exception {
        heldObjectsSurviveAndMove();
        WeakReference<Object> hidden = hideInGarbage();
        for (int i = 0; i < 2000 && !hidden.refersTo(null); i++) System.gc();
        Check.equal(null, hidden.get());
    }
}
