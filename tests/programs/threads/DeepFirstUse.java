// flags: -Xss256k
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/**
 * A class whose initialiser overflows the stack is lost for good. On java, polling a queue, as every WeakHashMap does,
 * needs no class that is not initialised before main.
 */
public class DeepFirstUse {
    private static final ReferenceQueue<Object> queue = new ReferenceQueue<>();

    /** Tries at every depth from the deepest up, until there is room. */
    private static void pollAtTheBottom() {
        try {
            pollAtTheBottom();
        } catch (StackOverflowError error) {
            queue.poll();
        }
    }

    public static void main(String[] args) {
        Object referent = new Object();
        new WeakReference<>(referent, queue).enqueue();
        pollAtTheBottom();
        Check.equal(null, queue.poll());
    }
}
