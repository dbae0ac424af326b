import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Threads start, are seen by others, survive collections, end and are collected. */
public class ThreadLives {
    static volatile boolean stop;

    static int hold(int depth, CountDownLatch release) throws InterruptedException {
        int[] mine = {depth};
        if (depth == 0) release.await();
        return mine[0] + (depth == 0 ? 0 : hold(depth - 1, release));
    }

    static long framesNamed(String name, StackTraceElement[] trace) {
        return Arrays.stream(trace).filter(frame -> frame.getMethodName().equals(name)).count();
    }

    static void crowd() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        List<Crew.Member> members = new ArrayList<>();
        for (int i = 0; i < 40; i++) members.add(Crew.start(() -> Check.equal(15, hold(5, release))));
        for (Crew.Member member : members) Check.equal(Thread.State.WAITING, member.reach(Thread.State.WAITING).thread().getState());
        members.add(Crew.start(() -> {
            int[] mine = {7};
            while (!stop) Thread.onSpinWait();
            Check.equal(7, mine[0]);
        }));
        System.gc();
        Check.equal(6, framesNamed("hold", members.get(0).thread().getStackTrace()));
        Check.equal(240, Thread.getAllStackTraces().values().stream().mapToLong(trace -> framesNamed("hold", trace)).sum());
        release.countDown();
        stop = true;
        for (Crew.Member member : members) member.finish();
    }

    static WeakReference<Thread> oneLife() throws Exception {
        List<String> reports = new ArrayList<>();
        Thread thread = new Thread(() -> {
            throw new IllegalStateException("last words");
        }, "mortal");
        thread.setUncaughtExceptionHandler((dying, e) -> reports.add(dying.getName() + ": " + e.getMessage()));
        thread.setPriority(3);
        Check.equal(Thread.State.NEW, thread.getState());
        Check.equal(3, thread.getPriority());
        thread.start();
        thread.join();
        Check.equal(List.of("mortal: last words"), reports);
        Check.equal(Thread.State.TERMINATED, thread.getState());
        Check.equal(0, thread.getStackTrace().length);
        Check.fails(IllegalThreadStateException.class, thread::start);
        return new WeakReference<>(thread);
    }

    public static void main(String[] args) throws Exception {
        Check.equal("main", Thread.currentThread().getName());
        Check.equal("system", Thread.currentThread().getThreadGroup().getParent().getName());
        crowd();
        WeakReference<Thread> ended = oneLife();
        Crew.until(() -> {
            System.gc();
            return ended.get() == null;
        }, "an ended thread to be collected");
        Thread impossible = new Thread(null, () -> { }, "impossible", 1L << 60);
        String message = Check.fails(OutOfMemoryError.class, impossible::start).getMessage();
        Check.that(message.startsWith("unable to create native thread"), message);
        Check.that(!impossible.isAlive(), "it never ran");
    }
}
