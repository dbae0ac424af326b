import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** ThreadMXBean: counts, times, who holds what, and deadlocks. */
@SuppressWarnings("deprecation")
public class ThreadBean {
    static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();

    /** Starts two threads that deadlock on monitors, and two more on a monitor and a lock. */
    static List<Thread> deadlock() throws InterruptedException {
        CountDownLatch holding = new CountDownLatch(4);
        Object left = new int[0], right = new long[0], monitor = new Object();
        Lock lock = new ReentrantLock();
        List<Crew.Member> members = List.of(
                Crew.start(() -> both(left, right, holding)),
                Crew.start(() -> both(right, left, holding)),
                Crew.start(() -> {
                    lock.lock();
                    both(new Object(), monitor, holding);
                }),
                Crew.start(() -> {
                    synchronized (monitor) {
                        meet(holding);
                        lock.lock();
                    }
                }));
        for (int i = 0; i < 4; i++) members.get(i).reach(i < 3 ? Thread.State.BLOCKED : Thread.State.WAITING).thread().setName("t" + i);
        return members.stream().map(Crew.Member::thread).toList();
    }

    static void meet(CountDownLatch holding) {
        holding.countDown();
        while (holding.getCount() > 0) Thread.yield();
    }

    static void both(Object first, Object second, CountDownLatch holding) {
        synchronized (first) {
            meet(holding);
            synchronized (second) {
                throw new AssertionError();
            }
        }
    }

    static List<String> names(long[] ids) {
        return Arrays.stream(BEAN.getThreadInfo(ids)).map(ThreadInfo::getThreadName).sorted().toList();
    }

    static void statistics() throws Exception {
        long id = Thread.currentThread().getId(), started = BEAN.getTotalStartedThreadCount();
        Crew.run(3, index -> { });
        Check.that(BEAN.getTotalStartedThreadCount() >= started + 3, "started");
        Check.that(BEAN.getPeakThreadCount() >= BEAN.getThreadCount(), "peak");
        Check.equal(BEAN.getThreadCount() - 1, BEAN.getDaemonThreadCount());
        Check.that(BEAN.getThreadCpuTime(id) > 0 && BEAN.getThreadUserTime(id) >= 0, "times");
        Check.equal(-1, BEAN.getThreadCpuTime(1 << 30));
        Check.equal(null, BEAN.getThreadInfo(1 << 30));
        Check.equal(-1, BEAN.getThreadInfo(id).getWaitedTime());
        BEAN.setThreadContentionMonitoringEnabled(true);
        long waits = BEAN.getThreadInfo(id).getWaitedCount();
        Thread.sleep(10);
        Check.equal(waits + 1, BEAN.getThreadInfo(id).getWaitedCount());
        Check.that(BEAN.getThreadInfo(id).getWaitedTime() >= 9, "waited");
    }

    public static void main(String[] args) throws Exception {
        Check.equal(null, BEAN.findDeadlockedThreads());
        statistics();
        long[] ids = deadlock().stream().mapToLong(Thread::getId).toArray();
        Check.equal(List.of("t0", "t1"), names(BEAN.findMonitorDeadlockedThreads()));
        Check.equal(List.of("t0", "t1", "t2", "t3"), names(BEAN.findDeadlockedThreads()));
        ThreadInfo[] infos = BEAN.getThreadInfo(ids, true, true);
        Check.equal(List.of("t1", "t0", "t3", "t2"), Arrays.stream(infos).map(ThreadInfo::getLockOwnerName).toList());
        Check.equal("[J", infos[0].getLockInfo().getClassName());
        Check.equal(1, infos[0].getLockedMonitors().length);
        MonitorInfo held = infos[0].getLockedMonitors()[0];
        Check.equal("[I in both", held.getClassName() + " in " + held.getLockedStackFrame().getMethodName());
        Check.equal(0, infos[1].getLockedSynchronizers().length);
        Check.equal(infos[3].getLockName(), infos[2].getLockedSynchronizers()[0].toString());
        Check.equal(1, BEAN.getThreadInfo(ids[0], 1).getStackTrace().length);
    }
}
