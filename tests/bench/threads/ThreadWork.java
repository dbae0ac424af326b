import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/**
 * One workload of the thread benchmark. Prints the nanoseconds of wall time and of the process's processor time
 * that one operation took, and the peak resident memory in megabytes.
 */
public class ThreadWork {
    interface Workload {
        void run(int operations) throws Exception;
    }

    static volatile int turn;
    private long total;

    synchronized void add(int amount) {
        total += amount;
    }

    static void lock(int operations) {
        ThreadWork counter = new ThreadWork();
        counter.hashCode();
        for (int i = 0; i < operations; i++) counter.add(i);
    }

    static void fail(int depth) {
        if (depth == 0) throw new IllegalStateException();
        fail(depth - 1);
    }

    static void raise(int operations) {
        for (int i = 0; i < operations; i++) {
            try {
                fail(10);
            } catch (IllegalStateException expected) {
                turn = i;
            }
        }
    }

    static void startPlatform(int operations) throws InterruptedException {
        for (int i = 0; i < operations; i++) {
            Thread thread = new Thread(() -> { });
            thread.start();
            thread.join();
        }
    }

    static void startVirtual(int operations) throws InterruptedException {
        for (int batch = 0; batch < operations / 1000; batch++) {
            CountDownLatch ended = new CountDownLatch(1000);
            for (int i = 0; i < 1000; i++) Thread.startVirtualThread(ended::countDown);
            ended.await();
        }
    }

    /** Starts them all, has them all parked at once, and lets them end. */
    static void park(int operations) throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(operations), release = new CountDownLatch(1);
        Thread[] threads = new Thread[operations];
        for (int i = 0; i < operations; i++) {
            threads[i] = Thread.startVirtualThread(() -> {
                arrived.countDown();
                try {
                    release.await();
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            });
        }
        arrived.await();
        release.countDown();
        for (Thread thread : threads) thread.join();
    }

    /** Two virtual threads take turns, each unparking the other. */
    static void switchOver(int operations) throws InterruptedException {
        Thread[] pair = new Thread[2];
        turn = 0;
        for (int i = 0; i < 2; i++) {
            int self = i;
            pair[i] = Thread.ofVirtual().unstarted(() -> {
                for (int next = self; next < operations; next += 2) {
                    while (turn != next) LockSupport.park();
                    turn = next + 1;
                    LockSupport.unpark(pair[1 - self]);
                }
            });
        }
        for (Thread thread : pair) thread.start();
        for (Thread thread : pair) thread.join();
    }

    static long processorNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }

    public static void main(String[] args) throws Exception {
        Workload workload = switch (args[0]) {
            case "lock" -> ThreadWork::lock;
            case "throw" -> ThreadWork::raise;
            case "start-platform" -> ThreadWork::startPlatform;
            case "start-virtual" -> ThreadWork::startVirtual;
            case "park-virtual" -> ThreadWork::park;
            case "switch-virtual" -> ThreadWork::switchOver;
            default -> throw new IllegalArgumentException(args[0]);
        };
        int operations = Integer.parseInt(args[1]);
        workload.run(1000);
        long processor = processorNanos(), wall = System.nanoTime();
        workload.run(operations);
        wall = System.nanoTime() - wall;
        processor = processorNanos() - processor;
        String peak = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM")).findAny().orElseThrow().replaceAll("\\D", "");
        System.out.printf("%.1f %.1f %d%n", (double) wall / operations, (double) processor / operations,
                Long.parseLong(peak) / 1024);
    }
}
