// jdk: 21-
// flags: -Djdk.virtualThreadScheduler.parallelism=2
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads leave their carriers with frames of every kind of slot, which survive collections. */
public class VirtualParking {
    static final ThreadFactory VIRTUAL = Thread.ofVirtual().factory();
    static volatile boolean stop;

    static class Pinning {
        static final int VALUE = nap();
    }

    static int nap() {
        LockSupport.parkNanos(1_000_000);
        return 3;
    }

    static double nested(int depth, long id, CountDownLatch release) throws InterruptedException {
        long[] mine = {id};
        double half = id / 2.0;
        if (depth == 0) release.await();
        return mine[0] + (depth == 0 ? 0 : nested(depth - 1, id, release)) + half;
    }

    static List<String> names(StackTraceElement[] trace) {
        return Arrays.stream(trace).map(StackTraceElement::getMethodName).toList();
    }

    static void crowd() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        List<Crew.Member> members = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            int depth = i == 0 ? 300 : i % 5;
            long id = (1L << 33) + i;
            members.add(Crew.start(VIRTUAL, () -> Check.equal(1.5 * id * (depth + 1), nested(depth, id, release))));
        }
        for (Crew.Member member : members) member.reach(Thread.State.WAITING);
        System.gc();
        Check.equal("park", members.get(1).thread().getStackTrace()[0].getMethodName());
        Check.equal(301, names(members.get(0).thread().getStackTrace()).stream().filter("nested"::equals).count());
        release.countDown();
        for (Crew.Member member : members) member.finish();
    }

    static void spin() {
        while (!stop) Thread.onSpinWait();
    }

    static void traces() throws Exception {
        Crew.Member running = Crew.start(VIRTUAL, () -> {
            Thread.yield();
            Check.that(!names(new Throwable().getStackTrace()).contains("runContinuation"), "no frames of the carrier");
            Check.equal(names(new Throwable().getStackTrace()),
                    StackWalker.getInstance().walk(frames -> frames.map(StackWalker.StackFrame::getMethodName).toList()));
            spin();
        });
        Crew.until(() -> running.outcome().isDone() || names(running.thread().getStackTrace()).contains("spin"), "a mounted trace");
        stop = true;
        running.finish();
    }

    /** What was live at an earlier yield is not kept by the frozen frames of that time. */
    static void forgetting() throws InterruptedException {
        Object[] holder = {new Object()};
        WeakReference<Object> weak = new WeakReference<>(holder[0]);
        yieldWith(holder[0]);
        holder[0] = null;
        System.gc();
        Check.equal(null, weak.get());
    }

    static void yieldWith(Object live) {
        Thread.yield();
        live.hashCode();
    }

    static int dive() {
        return dive() + 1;
    }

    public static void main(String[] args) throws Exception {
        crowd();
        traces();
        Crew.start(VIRTUAL, VirtualParking::forgetting).finish();
        Crew.run(VIRTUAL, 8, id -> {
            Thread self = Thread.currentThread();
            Check.equal(3, Pinning.VALUE);
            Check.equal(3, VirtualParking.class.getDeclaredMethod("nap").invoke(null));
            Check.fails(StackOverflowError.class, VirtualParking::dive);
            Check.equal(3, nap());
            Check.equal(self, Thread.currentThread());
        });
    }
}
