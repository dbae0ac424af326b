// jdk: 21-
import java.util.Arrays;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** A deep virtual thread is thawed a piece at a time, and behaves as if all its frames were there. */
public class DeepVirtualStacks {
    static final ThreadFactory VIRTUAL = Thread.ofVirtual().factory();
    static final int DEPTH = 300;
    static volatile boolean released;
    static int reached;

    static void pause(int level) {
        if (level % 7 == 0) Thread.yield();
        if (level == 0) System.gc();
    }

    static long sumLongs(int level) {
        long own = (long) level << 33;
        pause(level);
        long below = level == 0 ? 0 : sumLongs(level - 1);
        pause(level + 1);
        return own + below;
    }

    static double sumDoubles(int level) {
        pause(level);
        return level == 0 ? 0.25 : sumDoubles(level - 1) + 0.5;
    }

    static String spell(int level, StringBuilder log) {
        String own = Integer.toString(level % 10);
        pause(level);
        if (level == 0) return own;
        if (level % 2 == 0) note(level, log);
        else log.append(spell(level - 1, log));
        return own;
    }

    static void note(int level, StringBuilder log) {
        String below = spell(level - 1, log);
        log.append(below);
    }

    static void results() {
        Check.equal((long) DEPTH * (DEPTH + 1) / 2 << 33, sumLongs(DEPTH));
        Check.equal(DEPTH * 0.5 + 0.25, sumDoubles(DEPTH));
        StringBuilder log = new StringBuilder();
        spell(DEPTH, log);
        Check.equal("0123456789".repeat(DEPTH / 10), log.toString());
    }

    /** Each level has a monitor of its own, and enters a shared one again. */
    static void descend(int level, Object[] locks, Runnable atBottom) {
        synchronized (locks[level]) {
            synchronized (locks) {
                if (level % 50 == 0) Thread.yield();
                try {
                    if (level == 0) atBottom.run();
                    else descend(level - 1, locks, atBottom);
                } finally {
                    reached++;
                    Check.that(Thread.holdsLock(locks[DEPTH]), "the oldest monitor is held");
                    Check.that(level == 0 || !Thread.holdsLock(locks[level - 1]), "the callee's is not");
                }
            }
        }
    }

    static void monitorsAndExceptions() {
        Object[] locks = new Object[DEPTH + 1];
        Arrays.setAll(locks, i -> new Object());
        reached = 0;
        descend(DEPTH, locks, Thread::yield);
        Throwable thrown = Check.fails(IllegalStateException.class, () -> descend(DEPTH, locks, () -> {
            throw new IllegalStateException();
        }));
        Check.equal(2 * (DEPTH + 1), reached);
        Check.equal(DEPTH + 1, count(thrown.getStackTrace(), "descend"));
        Check.that(!Thread.holdsLock(locks) && !Thread.holdsLock(locks[DEPTH]), "all are left");
    }

    static long count(StackTraceElement[] trace, String method) {
        return Arrays.stream(trace).filter(element -> element.getMethodName().equals(method)).count();
    }

    static void sink(int level, Runnable atBottom) {
        Thread.yield();
        if (level == 0) atBottom.run();
        else sink(level - 1, atBottom);
    }

    static void walkAcrossCollections() {
        int[] seen = {0};
        StackWalker.getInstance().forEach(frame -> {
            if (frame.getMethodName().equals("sink") && ++seen[0] % 100 == 0) System.gc();
        });
        Check.equal(DEPTH + 1, seen[0]);
    }

    static void seenFromOutside(Runnable idle, Thread.State state) throws Exception {
        released = false;
        reached = 0;
        Crew.Member member = Crew.start(VIRTUAL, () -> sink(DEPTH, () -> {
            reached = 1;
            while (!released) idle.run();
        }));
        Crew.until(() -> reached == 1, "the bottom");
        member.reach(state);
        Check.equal(DEPTH + 1, count(member.thread().getStackTrace(), "sink"));
        released = true;
        LockSupport.unpark(member.thread());
        member.finish();
    }

    static void endless(int level) {
        if (level % 40 == 0) Thread.yield();
        endless(level + 1);
    }

    public static void main(String[] args) throws Exception {
        Crew.run(VIRTUAL, 2, index -> {
            for (int round = 0; round < 3; round++) results();
        });
        Crew.start(VIRTUAL, DeepVirtualStacks::monitorsAndExceptions).finish();
        Crew.start(VIRTUAL, () -> sink(DEPTH, DeepVirtualStacks::walkAcrossCollections)).finish();
        seenFromOutside(LockSupport::park, Thread.State.WAITING);
        seenFromOutside(Thread::onSpinWait, Thread.State.RUNNABLE);
        // On java this recursion can go on for minutes.
        if (!System.getProperty("java.vm.name").contains("cjvm")) return;
        Crew.start(VIRTUAL, () -> Check.fails(StackOverflowError.class, () -> endless(0))).finish();
    }
}
