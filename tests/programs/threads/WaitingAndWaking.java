import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** wait, notify, sleep and park, with timeouts and interrupts. */
public class WaitingAndWaking {
    static final Object LOCK = new Object();
    static int turn, tickets;

    static void waitForever() throws InterruptedException {
        synchronized (LOCK) {
            while (true) LOCK.wait();
        }
    }

    static void interruptible(Thread.State state, String message, Check.Action action) throws Exception {
        Crew.Job job = () -> {
            Check.fails(InterruptedException.class, message, action);
            Check.that(!Thread.interrupted(), "the flag is cleared");
        };
        Crew.Member member = Crew.start(job).reach(state);
        member.thread().interrupt();
        member.finish();
        Thread.currentThread().interrupt();
        job.run();
    }

    static void notifications() throws Exception {
        Crew.run(3, id -> {
            for (int i = 0; i < 300; i++) {
                synchronized (LOCK) {
                    while (turn % 3 != id) LOCK.wait();
                    turn++;
                    LOCK.notifyAll();
                }
            }
        });
        Check.equal(900, turn);
        Crew.run(5, id -> {
            for (int i = 0; i < (id == 0 ? 2000 : 500); i++) {
                synchronized (LOCK) {
                    while (id != 0 && tickets == 0) LOCK.wait();
                    tickets += id == 0 ? 1 : -1;
                    if (id == 0) LOCK.notify();
                }
            }
        });
        Check.equal(0, tickets);
    }

    static void notifiedThenInterrupted() throws Exception {
        AtomicInteger woken = new AtomicInteger();
        Crew.Member member = Crew.start(() -> {
            synchronized (LOCK) {
                LOCK.wait();
                woken.incrementAndGet();
            }
            Check.that(Thread.interrupted(), "the interrupt is kept");
        }).reach(Thread.State.WAITING);
        synchronized (LOCK) {
            LOCK.notify();
            Check.equal(Thread.State.BLOCKED, member.thread().getState());
            member.thread().interrupt();
            Check.equal(0, woken.get());
        }
        member.finish();
    }

    static void permits() throws Exception {
        LockSupport.unpark(Thread.currentThread());
        long start = System.nanoTime();
        Thread.sleep(20);
        synchronized (LOCK) {
            LOCK.wait(20);
        }
        Check.that(System.nanoTime() - start >= 39_000_000, "a permit shortens neither a sleep nor a wait");
        LockSupport.park();
        LockSupport.parkUntil(0);
        LockSupport.parkUntil(System.currentTimeMillis() + 2);
        LockSupport.parkNanos(1000);
        Crew.Member parked = Crew.start(() -> {
            while (!Thread.currentThread().isInterrupted()) LockSupport.parkNanos(Long.MAX_VALUE);
        }).reach(Thread.State.TIMED_WAITING);
        parked.thread().interrupt();
        parked.finish();
        LockSupport.unpark(parked.thread());
    }

    public static void main(String[] args) throws Exception {
        interruptible(Thread.State.WAITING, null, WaitingAndWaking::waitForever);
        interruptible(Thread.State.TIMED_WAITING, "sleep interrupted", () -> Thread.sleep(Long.MAX_VALUE));
        Check.fails(IllegalArgumentException.class, "timeout value is negative", () -> Thread.sleep(-1));
        notifications();
        notifiedThenInterrupted();
        permits();
    }
}
