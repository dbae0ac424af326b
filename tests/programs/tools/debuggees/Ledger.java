import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** What DebuggerFeatures works on. Each scene prints what the debugger has made of it. */
public class Ledger {
    static final Object lock = new Object();
    static volatile long spins;
    static volatile boolean done;
    static Thread other;
    static int calls;
    long total;

    static void pause() { }

    static int twice(int n) {
        calls++;
        int result = 2 * n;
        return result;
    }

    static String all(int i, long j, float f, double d, String s) {
        pause();
        return i + " " + j + " " + f + " " + d + " " + s;
    }

    static class Later {
        static void add(Ledger ledger) { ledger.total += 5; }
    }

    static void steps() {
        int first = twice(1);
        int second = twice(first);
        System.out.println(second);
    }

    static synchronized long locked(long n) {
        synchronized (lock) {
            pause();
        }
        return n;
    }

    static void frames() {
        calls = 0;
        System.out.println(twice(10) + " " + calls + " " + locked(1) + " " + Thread.holdsLock(Ledger.class));
    }

    static void fail() { throw new IllegalStateException(); }

    static void exceptions() {
        try {
            fail();
        } catch (IllegalStateException e) {
            twice(4);
            pause();
        }
    }

    static void contend() {
        synchronized (lock) {
            try {
                lock.wait(1);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static void monitors() throws InterruptedException {
        other = new Thread(new ThreadGroup("helpers"), Ledger::contend, "contender");
        synchronized (lock) {
            synchronized (lock) {
                other.start();
                while (other.getState() != Thread.State.BLOCKED || !done) Thread.sleep(1);
                pause();
            }
        }
        other.join();
    }

    static void disturbed() {
        try {
            while (true) spins++;
        } catch (IllegalStateException e) {
            Thread.interrupted(); // java interrupts a thread that it stops.
            System.out.println("stopped");
        }
        try {
            Thread.sleep(1_000_000);
        } catch (InterruptedException e) {
            System.out.println("interrupted");
        }
    }

    static void suspension() throws InterruptedException {
        Object thrown = new IllegalStateException();
        other = new Thread(Ledger::disturbed);
        other.start();
        while (spins == 0) Thread.sleep(1);
        pause();
        other.join();
    }

    static int deep(int depth) {
        if (depth > 0) return deep(depth - 1) + 1;
        other = Thread.currentThread();
        while (!done) LockSupport.park();
        return 0;
    }

    static void carried() {
        int before = deep(100);
        Thread.yield();
        System.out.println(before + twice(3));
    }

    static void virtual() throws Exception {
        done = false;
        other = null;
        ExecutorService executor = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        executor.execute(Ledger::carried);
        while (other == null || other.getState() != Thread.State.WAITING) Thread.sleep(1);
        pause();
        done = true;
        LockSupport.unpark(other);
        other.join();
    }

    static String version() { return "old"; }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 30_000; i++) twice(i);
        System.out.println(all(1, 2, 3, 4, "five"));
        steps();
        frames();
        Ledger ledger = new Ledger();
        ledger.total = 7;
        Later.add(ledger);
        exceptions();
        monitors();
        suspension();
        if (Runtime.version().feature() >= 21) virtual();
        System.out.println(version());
        System.out.println(version());
    }
}
