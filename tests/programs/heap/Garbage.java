// helper
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.BooleanSupplier;

/** Ways for a test to bring about collections. */
final class Garbage {
    static volatile Object sink;

    private Garbage() { }

    static void make(int megabytes) {
        for (int i = 0; i < megabytes * 256; i++) sink = new byte[4080];
        sink = null;
    }

    /** Collects until the condition holds, which may take the help of another thread. */
    static void collectUntil(BooleanSupplier condition, String what) throws InterruptedException {
        for (int i = 0; i < 200 && !condition.getAsBoolean(); i++) {
            System.gc();
            Thread.sleep(i);
        }
        Check.that(condition.getAsBoolean(), what);
    }

    static long collections() {
        long count = 0;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans())
            count += collector.getCollectionCount();
        return count;
    }
}
