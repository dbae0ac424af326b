import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** Questions about one thread among many get that thread's answers, also while threads come and go. */
public class AskingAboutOne {
    static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();

    record Pair(Crew.Member owner, Crew.Member rival, ReentrantLock lock) { }

    @SuppressWarnings("deprecation")
    static long id(Crew.Member member) {
        return member.thread().getId();
    }

    static Pair pair(CountDownLatch end) throws Exception {
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch entered = new CountDownLatch(1);
        Crew.Member owner = Crew.start(() -> {
            lock.lock();
            synchronized (monitor) {
                entered.countDown();
                end.await();
            }
        });
        entered.await();
        Crew.Member rival = Crew.start(() -> {
            synchronized (monitor) {
                Check.equal(0, end.getCount());
            }
        });
        return new Pair(owner, rival.reach(Thread.State.BLOCKED), lock);
    }

    static void owners() throws Exception {
        CountDownLatch end = new CountDownLatch(1);
        List<Pair> pairs = new ArrayList<>();
        for (int i = 0; i < 20; i++) pairs.add(pair(end));
        for (Pair pair : pairs) {
            Check.equal(id(pair.owner), BEAN.getThreadInfo(id(pair.rival)).getLockOwnerId());
            Check.that(BEAN.getThreadCpuTime(id(pair.owner)) > 0, "it has run");
        }
        long[] ids = pairs.stream().mapToLong(pair -> id(pair.owner)).toArray();
        ThreadInfo[] infos = BEAN.getThreadInfo(ids, true, true);
        for (int i = 0; i < ids.length; i++) {
            Check.equal(ids[i], infos[i].getThreadId());
            Check.equal(1, infos[i].getLockedSynchronizers().length);
        }
        end.countDown();
        for (Pair pair : pairs) {
            pair.owner.finish();
            pair.rival.finish();
            Check.equal(null, BEAN.getThreadInfo(id(pair.owner)));
            Check.equal(0, pair.rival.thread().getStackTrace().length);
        }
    }

    static void comingAndGoing() throws Exception {
        Crew.run(2, index -> {
            for (int round = 0; round < 100; round++) {
                Crew.Member brief = Crew.start(() -> Check.equal(1000, new int[1000].length));
                while (brief.thread().isAlive()) {
                    StackTraceElement[] trace = brief.thread().getStackTrace();
                    if (trace.length > 0) Check.equal("java.lang.Thread", trace[trace.length - 1].getClassName());
                    ThreadInfo info = BEAN.getThreadInfo(id(brief), 8);
                    if (info != null) Check.equal(id(brief), info.getThreadId());
                    Thread.yield();
                }
                brief.finish();
            }
        });
    }

    public static void main(String[] args) throws Exception {
        owners();
        comingAndGoing();
    }
}
