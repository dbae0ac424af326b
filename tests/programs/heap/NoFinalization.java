// flags: --finalization=disabled
// jdk: 21-
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;

/** With finalization disabled, an object dies without its finalize method being called. */
@SuppressWarnings({"deprecation", "removal"})
public class NoFinalization {
    static volatile boolean finalized;

    @Override protected void finalize() { finalized = true; }

    public static void main(String[] args) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        PhantomReference<Object> dead = new PhantomReference<>(new NoFinalization(), queue);
        do System.gc(); while (queue.remove(100) != dead);
        Check.equal(false, finalized);
    }
}
