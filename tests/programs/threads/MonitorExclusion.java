import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;

/** Monitors exclude, nest, are released by exceptions, and keep an object's hash. */
public class MonitorExclusion {
    private long count;

    synchronized void add() {
        count++;
    }

    synchronized void fail() {
        count++;
        throw new IllegalStateException();
    }

    static int nest(Object first, Object second, int depth) throws InterruptedException {
        synchronized (first) {
            if (depth > 0) return nest(second, first, depth - 1) + (Thread.holdsLock(first) ? 1 : 0);
            first.wait(1);
            return 0;
        }
    }

    static void oneObject() throws Exception {
        MonitorExclusion shared = new MonitorExclusion();
        Crew.run(4, id -> {
            for (int i = 0; i < 20_000; i++) {
                synchronized (shared) {
                    shared.add();
                    if (i % 4000 == 0) Thread.yield();
                }
                if (i % 1000 == 0) Check.fails(IllegalStateException.class, shared::fail);
            }
        });
        Check.equal(4 * 20_020, shared.count);
    }

    /** Each object meets its first contention, and gets its hash, while another thread is leaving it. */
    static void freshObjects() throws Exception {
        int[][] cells = new int[300][1], hashes = new int[3][cells.length];
        CyclicBarrier together = new CyclicBarrier(3);
        Crew.run(3, id -> {
            Random random = new Random(id);
            for (int i = 0; i < cells.length; i++) {
                if (i % 10 == 0) together.await();
                for (int j = 0; j < 20; j++) {
                    if (j == 3 * id) hashes[id][i] = cells[i].hashCode();
                    synchronized (cells[i]) {
                        int seen = cells[i][0];
                        if (random.nextInt(40) == 0) Thread.yield();
                        cells[i][0] = seen + 1;
                    }
                }
            }
        });
        for (int[] cell : cells) Check.equal(60, cell[0]);
        for (int[] seen : hashes) Check.equal(Arrays.stream(cells).mapToInt(Object::hashCode).toArray(), seen);
    }

    static void blocking() throws Exception {
        MonitorExclusion shared = new MonitorExclusion();
        Crew.Member blocked;
        synchronized (shared) {
            blocked = Crew.start(shared::add).reach(Thread.State.BLOCKED);
            blocked.thread().interrupt();
            System.gc();
            Check.equal(Thread.State.BLOCKED, blocked.thread().getState());
            Check.equal(0, shared.count);
        }
        blocked.finish();
        Check.equal(1, shared.count);
    }

    public static void main(String[] args) throws Exception {
        oneObject();
        freshObjects();
        blocking();
        Object first = new Object(), second = new Object();
        Check.equal(500, nest(first, second, 500));
        Check.that(!Thread.holdsLock(first) && !Thread.holdsLock(second), "released");
        Check.fails(IllegalMonitorStateException.class, "current thread is not owner", first::wait);
        Check.fails(IllegalMonitorStateException.class, "current thread is not owner", first::notify);
        Check.fails(NullPointerException.class, () -> Thread.holdsLock(null));
    }
}
