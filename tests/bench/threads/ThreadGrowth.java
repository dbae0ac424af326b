import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** Prints the milliseconds of processor time that each job takes at the size given, which should grow with it. */
public class ThreadGrowth {
    interface Job {
        void run() throws Exception;
    }

    static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();
    static final com.sun.management.OperatingSystemMXBean SYSTEM =
            (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();

    static void time(String name, Job job) throws Exception {
        long start = SYSTEM.getProcessCpuTime();
        job.run();
        System.out.println(name + " " + (SYSTEM.getProcessCpuTime() - start) / 1_000_000);
    }

    /** Each thread owns a lock. Half of them own a monitor too, and the others are blocked on those. */
    static Thread[] startThreads(int count) throws InterruptedException {
        Thread[] threads = new Thread[count];
        CountDownLatch started = new CountDownLatch(count), never = new CountDownLatch(1);
        Object[] monitors = new Object[count];
        for (int i = 0; i < count; i++) {
            Object monitor = monitors[i] = i % 2 == 0 ? new Object() : monitors[i - 1];
            threads[i] = new Thread(() -> {
                ReentrantLock lock = new ReentrantLock();
                lock.lock();
                started.countDown();
                synchronized (monitor) {
                    try {
                        never.await();
                    } catch (InterruptedException e) {
                        lock.unlock();
                    }
                }
            });
            threads[i].setDaemon(true);
            threads[i].start();
        }
        started.await();
        return threads;
    }

    static void descend(int levels) {
        Thread.yield();
        if (levels > 0) descend(levels - 1);
        Thread.yield();
    }

    public static void main(String[] args) throws Exception {
        int size = Integer.parseInt(args[0]);
        time("yield-at-each-level", () -> Thread.startVirtualThread(() -> descend(2 * size)).join());
        Thread[] threads = startThreads(size);
        time("getStackTrace", () -> {
            for (Thread thread : threads) thread.getStackTrace();
        });
        time("getThreadCpuTime", () -> {
            for (Thread thread : threads) BEAN.getThreadCpuTime(thread.threadId());
        });
        time("getThreadInfo", () -> {
            for (Thread thread : threads) BEAN.getThreadInfo(thread.threadId());
        });
        time("dumpAllThreads", () -> BEAN.dumpAllThreads(true, true));
    }
}
