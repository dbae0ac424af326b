// flags: -Xmx32m
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Soft, weak, final and phantom reachability, in the order that java.lang.ref promises. */
public class ReferenceStrengths {
    static final AtomicInteger finalized = new AtomicInteger();
    static volatile Mortal revived;

    static final class Mortal implements Cloneable {
        final int[] payload = {1, 2, 3};
        Mortal partner;

        Mortal copy() throws CloneNotSupportedException {
            return (Mortal) clone();
        }

        @SuppressWarnings({"deprecation", "removal"})
        @Override protected void finalize() {
            revived = this;
            finalized.incrementAndGet();
        }
    }

    static final class CloneableReference extends WeakReference<Object> implements Cloneable {
        CloneableReference() {
            super(null);
        }

        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    static void weak() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object strong = new Object();
        WeakReference<Object> kept = new WeakReference<>(strong, queue), lost = new WeakReference<>(new Object(), queue);
        System.gc();
        Check.that(kept.get() == strong && kept.refersTo(strong), "a live referent stays");
        Check.that(lost.refersTo(null) && queue.remove(20_000) == lost, "a dead one is cleared and enqueued");
        Check.equal(null, queue.poll());
        kept.clear();
        Check.equal(null, kept.get());

        WeakReference<Object> young = new WeakReference<>(new Object());
        Garbage.make(64);
        Check.that(young.get() == null, "a minor collection clears references too");
        Check.fails(CloneNotSupportedException.class, new CloneableReference()::copy);
    }

    static void soft() {
        SoftReference<Object> soft = new SoftReference<>(new int[10]);
        WeakReference<Object> behind = new WeakReference<>(soft.get());
        System.gc();
        Check.that(soft.get() != null && behind.get() != null, "soft references stay while there is room");
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 200; i++) cache.add(new SoftReference<>(new byte[500_000]));
        Check.fails(OutOfMemoryError.class, () -> Garbage.sink = new byte[40 << 20]);
        Check.that(soft.get() == null && behind.get() == null, "all are cleared before the error");
    }

    static void finalAndPhantom() throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Mortal mortal = new Mortal();
        WeakReference<Object> weak = new WeakReference<>(mortal);
        PhantomReference<Object> phantom = new PhantomReference<>(mortal, queue);
        mortal = null;
        Garbage.collectUntil(() -> finalized.get() == 1, "it is finalized");
        Check.equal(new int[] {1, 2, 3}, revived.payload);
        Check.that(weak.get() == null && phantom.refersTo(revived), "weak comes before final, and phantom after");
        revived = null;
        Garbage.collectUntil(() -> phantom.refersTo(null), "it dies for good");
        Check.that(queue.remove(20_000) == phantom, "the phantom is enqueued");
        Check.equal(1, finalized.get());

        mortal = new Mortal();
        mortal.partner = mortal.copy();
        mortal.partner.partner = mortal;
        mortal = null;
        Garbage.collectUntil(() -> finalized.get() == 3, "a clone is finalized, and so is all of a cycle");
    }

    static void cleaner() throws InterruptedException {
        Cleaner cleaner = Cleaner.create();
        AtomicInteger cleaned = new AtomicInteger();
        for (int i = 0; i < 100; i++) cleaner.register(new Object(), cleaned::incrementAndGet);
        Garbage.collectUntil(() -> cleaned.get() == 100, "all are cleaned");
    }

    public static void main(String[] args) throws Exception {
        weak();
        soft();
        finalAndPhantom();
        cleaner();
    }
}
