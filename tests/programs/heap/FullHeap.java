// flags: -Xmx16m -XX:+UseSerialGC
// stress: 50000
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** The heap fills in several ways. Each time the error says why, and the memory comes back. */
public class FullHeap {
    record Link(Link next, long a, long b, long c) { }

    static void exhausts(Check.Action action) {
        Check.fails(OutOfMemoryError.class, "Java heap space", action);
        Check.equal(8 << 20, new byte[8 << 20].length);
    }

    static void fillWithLinks() {
        for (Link link = null;;) link = new Link(link, 1, 2, 3);
    }

    /** One thread's error frees its list, and the others go on to fill the heap with their own. */
    static void exhaustsInEachThread() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        OutOfMemoryError[] errors = new OutOfMemoryError[4];
        Thread[] threads = new Thread[errors.length];
        for (int i = 0; i < threads.length; i++) {
            int own = i;
            threads[i] = new Thread(() -> {
                try {
                    started.await();
                    fillWithLinks();
                } catch (OutOfMemoryError e) {
                    errors[own] = e;
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
            threads[i].start();
        }
        started.countDown();
        for (Thread thread : threads) thread.join();
        for (OutOfMemoryError error : errors) Check.that(error != null, "each thread gets the error");
    }

    static Object[] hoard;

    static class Hoarder {
        static {
            while (hoard != null) hoard = new Object[] {hoard};
        }

        static void use() { }
    }

    /** The heap is still full when the VM notes why the class is of no use. */
    static void exhaustsInInitializer() {
        hoard = new Object[0];
        try {
            Hoarder.use();
        } catch (OutOfMemoryError e) {
            hoard = null;
        }
        Throwable cause = Check.fails(NoClassDefFoundError.class, Hoarder::use).getCause();
        if (Runtime.version().feature() >= 25) Check.that(String.valueOf(cause).contains("OutOfMemoryError"), "the cause is " + cause);
    }

    public static void main(String[] args) throws InterruptedException {
        exhaustsInEachThread();
        exhaustsInInitializer();
        exhausts(() -> Garbage.sink = new byte[16 << 20]);
        exhausts(() -> Garbage.sink = new long[1 << 29]);
        exhausts(() -> Garbage.sink = new byte[Integer.MAX_VALUE - 2]);
        exhausts(() -> Garbage.sink = new int[200][200][200]);
        exhausts(FullHeap::fillWithLinks);
        exhausts(() -> {
            List<Object> all = new ArrayList<>();
            for (long[] original = new long[20_000];;) all.add(original.clone());
        });
        Check.fails(OutOfMemoryError.class, "Requested array size exceeds VM limit",
                () -> Garbage.sink = new byte[Integer.MAX_VALUE - 1]);
        Check.fails(NegativeArraySizeException.class, "-3", () -> Garbage.sink = new byte[args.length - 3]);
    }
}
