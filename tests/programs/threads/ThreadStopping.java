// jdk: 17-17
import java.util.concurrent.CountDownLatch;

/** Thread.stop, suspend and resume, which later JDKs no longer ask of the VM. */
@SuppressWarnings({"deprecation", "removal"})
public class ThreadStopping {
    static volatile long progress;

    static void stopped(Check.Action endless) throws Exception {
        Object lock = new Object();
        CountDownLatch inside = new CountDownLatch(1);
        Crew.Member member = Crew.start(() -> Check.fails(ThreadDeath.class, () -> {
            synchronized (lock) {
                inside.countDown();
                endless.run();
            }
        }));
        inside.await();
        member.thread().stop();
        member.finish();
        synchronized (lock) {
            progress = 0;
        }
    }

    public static void main(String[] args) throws Exception {
        stopped(() -> {
            while (true) progress++;
        });
        stopped(() -> Thread.sleep(Long.MAX_VALUE));
        Crew.Member counter = Crew.start(() -> {
            while (!Thread.interrupted()) progress++;
        });
        Crew.until(() -> progress > 0, "a start");
        counter.thread().suspend();
        long seen = progress;
        System.gc();
        Thread.sleep(20);
        Check.equal(seen, progress);
        counter.thread().resume();
        Crew.until(() -> progress > seen, "it to go on");
        counter.thread().interrupt();
        counter.finish();
    }
}
