// helper
import java.util.concurrent.ThreadFactory;

/** The program of inspection.sh. Its native methods are in inspector.c. */
final class Inspected {
    static final Object lock = new Object();
    static long watched = 4;
    static volatile int progress;

    static native String heard();
    static native void inspectFrames(Thread self, Thread unstarted);
    static native void follow(Thread thread);
    static native void followMonitors(Thread thread);
    static native void useWatched();
    static native void suspend(Thread thread);
    static native void resume(Thread thread);
    static native void meet(Thread staying);

    static synchronized int frames(int number, double real, String text) {
        inspectFrames(Thread.currentThread(), new Thread());
        return number;
    }

    static void fail() {
        try {
            throw new IllegalStateException();
        } finally {
            progress = 0;
        }
    }

    static Thread blocked(ThreadFactory factory, Runnable task) throws InterruptedException {
        Thread thread = factory.newThread(task);
        thread.start();
        while (thread.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        return thread;
    }

    static void pass() {
        synchronized (lock) {
            progress++;
        }
    }

    static void contendAndWait() {
        followMonitors(Thread.currentThread());
        synchronized (lock) {
            try {
                lock.wait(2);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    /** A suspended thread does not take a monitor, and holds up nobody who is behind it in the queue. */
    static void suspendedInQueue() throws InterruptedException {
        Thread first, second;
        synchronized (lock) {
            first = blocked(Thread::new, Inspected::pass);
            second = blocked(Thread::new, Inspected::pass);
            suspend(first);
        }
        second.join();
        Check.equal(1, progress);
        resume(first);
        first.join();
        Check.equal(2, progress);
    }

    static void suspendedInNativeCode() throws InterruptedException {
        Thread thread = new Thread(() -> {
            meet(null);
            progress = 3;
        });
        thread.start();
        meet(thread);
        thread.join(30);
        Check.equal(2, progress);
        resume(thread);
        thread.join();
        Check.equal(3, progress);
    }

    static void monitorEvents(ThreadFactory factory) throws InterruptedException {
        Thread thread;
        heard();
        synchronized (lock) {
            thread = blocked(factory, Inspected::contendAndWait);
        }
        while (thread.isAlive()) Thread.sleep(1);
        Check.equal("contend;enter;wait 2;waited 1;", heard());
    }

    public static void main(String[] args) throws Exception {
        Check.equal("", heard());
        follow(Thread.currentThread());
        Check.equal(8, frames(7, 1.5, "text"));
        useWatched();
        watched *= 2;
        try {
            fail();
        } catch (IllegalStateException e) {
            Check.equal("pop frames 0;read useWatched;write useWatched J 5;write main J 10;"
                    + "throw fail to fail;catch fail;throw fail to main;catch main;", heard());
        }
        suspendedInQueue();
        suspendedInNativeCode();
        monitorEvents(Thread::new);
        if (Runtime.version().feature() >= 21) {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            monitorEvents((ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder));
        }
    }
}
