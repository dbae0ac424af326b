// jdk: 21-
// flags: -Djdk.virtualThreadScheduler.parallelism=1
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.List;

/** ThreadMXBean shows a carrier as waiting for the virtual thread that is running on it. */
public class CarrierInfo {
    static volatile boolean running, done;

    public static void main(String[] args) throws InterruptedException {
        Thread rider = Thread.ofVirtual().name("rider").start(() -> {
            running = true;
            while (!done) Thread.onSpinWait();
        });
        while (!running) Thread.sleep(1);
        List<ThreadInfo> carriers = Arrays.stream(ManagementFactory.getThreadMXBean().dumpAllThreads(false, false))
                .filter(info -> info.getLockOwnerId() == rider.threadId()).toList();
        done = true;
        Check.equal(1, carriers.size());
        ThreadInfo carrier = carriers.getFirst();
        Check.equal(Thread.State.WAITING, carrier.getThreadState());
        Check.equal("rider", carrier.getLockOwnerName());
        Check.equal(System.identityHashCode(rider), carrier.getLockInfo().getIdentityHashCode());
    }
}
