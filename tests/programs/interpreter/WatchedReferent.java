import java.lang.ref.WeakReference;

/** A thread that spins until a weak reference is cleared does not itself keep the referent. */
public class WatchedReferent {
    static Object strong = new Object();
    static volatile boolean watching;

    public static void main(String[] args) throws InterruptedException {
        WeakReference<Object> weak = new WeakReference<>(strong);
        Thread watcher = new Thread(() -> {
            while (weak.get() != null) watching = true;
        });
        Thread bare = new Thread(() -> {
            while (weak.get() != null) continue;
        });
        for (Thread each : new Thread[] {watcher, bare}) {
            each.setDaemon(true);
            each.start();
        }
        while (!watching) Thread.yield();
        Thread.sleep(50);
        strong = null;
        for (int tries = 0; tries < 20 && !weak.refersTo(null); tries++) {
            System.gc();
            Thread.sleep(5);
        }
        Check.that(weak.refersTo(null), "the referent was collected");
    }
}
