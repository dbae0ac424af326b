// helper
// jdk: 21-
import java.time.Duration;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;

/** As Faulty and Sound, with virtual threads. */
public class VirtualCases extends Cases {
    static int count;

    static void virtually(Work... works) throws InterruptedException {
        Thread[] threads = new Thread[works.length];
        for (int i = 0; i < works.length; i++) threads[i] = Thread.startVirtualThread(unchecked(works[i]));
        for (Thread thread : threads) thread.join();
    }

    static void faultyUpdate() throws Exception {
        virtually(() -> count++, () -> count++); // races
        require(count == 2);
    }

    static void faultyOrder() throws Exception {
        Object a = new Object(), b = new Object();
        virtually(() -> { synchronized (a) { synchronized (b) { count++; } } },
                  () -> { synchronized (b) { synchronized (a) { count++; } } });
    }

    static void faultyUncaught() throws Exception {
        CountDownLatch set = new CountDownLatch(1);
        virtually(set::countDown, () -> require(set.getCount() == 0));
    }

    static void soundHandOvers() throws Exception {
        ReentrantLock lock = new ReentrantLock();
        Work locked = () -> { lock.lock(); count++; Thread.sleep(Duration.ofHours(1)); lock.unlock(); };
        virtually(locked, locked);
        Work waiting = () -> { synchronized (lock) { count++; Thread.yield(); lock.wait(1000); } };
        virtually(waiting, waiting);
        int[] results = new int[6];
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < results.length; i++) {
                int place = i;
                pool.execute(() -> results[place] = count);
            }
        }
        require(results[5] == 4 && count++ == 4);
    }
}
