// jdk: 21-
// flags: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;

/** Monitors pin a virtual thread on JDK 21, and from 24 on they do not. */
public class VirtualMonitors {
    static final ThreadFactory VIRTUAL = Thread.ofVirtual().factory();
    static final Object LOCK = new Object();
    static int count, turn;

    static synchronized void addSlowly() {
        int seen = count;
        synchronized (LOCK) {
            Thread.yield();
            Check.that(Thread.holdsLock(LOCK) && Thread.holdsLock(VirtualMonitors.class), "still the owner");
        }
        count = seen + 1;
    }

    static void exclusion() throws Exception {
        Crew.Job job = () -> {
            for (int i = 0; i < 100; i++) addSlowly();
        };
        Crew.Member platform = Crew.start(job);
        Crew.run(VIRTUAL, 10, id -> job.run());
        platform.finish();
        Check.equal(1100, count);
    }

    /** More threads than carriers are blocked, and others still run. */
    static void blocking() throws Exception {
        List<Crew.Member> members = new ArrayList<>();
        synchronized (LOCK) {
            for (int i = 0; i < 10; i++) members.add(Crew.start(VIRTUAL, VirtualMonitors::addSlowly).reach(Thread.State.BLOCKED));
            System.gc();
            Check.equal("addSlowly", members.get(5).thread().getStackTrace()[0].getMethodName());
        }
        for (Crew.Member member : members) member.finish();
    }

    static void waiting() throws Exception {
        Crew.run(VIRTUAL, 6, id -> {
            for (int i = 0; i < 50; i++) {
                synchronized (LOCK) {
                    synchronized (LOCK) {
                        while (turn % 6 != id) LOCK.wait(id % 2);
                    }
                    turn++;
                    LOCK.notifyAll();
                }
            }
        });
        Check.equal(300, turn);
    }

    static void interrupts() throws Exception {
        Crew.Member member = Crew.start(VIRTUAL, () -> {
            synchronized (LOCK) {
                Check.fails(InterruptedException.class, LOCK::wait);
                Check.that(Thread.holdsLock(LOCK) && !Thread.interrupted(), "locked again, and the flag is clear");
                LOCK.wait(2);
            }
        }).reach(Thread.State.WAITING);
        System.gc();
        member.thread().interrupt();
        member.finish();
    }

    public static void main(String[] args) throws Exception {
        exclusion();
        interrupts();
        if (Runtime.version().feature() < 24) return;
        blocking();
        waiting();
    }
}
