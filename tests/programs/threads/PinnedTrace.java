// jdk: 21-21
// flags: -Djdk.tracePinnedThreads=short
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A virtual thread that parks while it is pinned prints the frames that hold monitors, and how many each. */
public class PinnedTrace {
    static synchronized void outer() {
        between();
    }

    static void between() {
        inner(new Object(), new Object());
    }

    static void inner(Object first, Object second) {
        synchronized (first) {
            synchronized (second) {
                LockSupport.parkNanos(1_000_000);
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true));
        Thread.startVirtualThread(PinnedTrace::outer).join();
        Check.equal(List.of("PinnedTrace.inner <== monitors:2", "PinnedTrace.outer <== monitors:1"),
                printed.toString().lines().skip(1).map(line -> line.strip().replaceAll("\\(.*\\)", "")).toList());
    }
}
