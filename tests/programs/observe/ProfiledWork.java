// helper
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Random;
import java.util.zip.Deflater;

/** Spends known amounts of processor time in known places, for profile.sh. */
public class ProfiledWork {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static volatile long sink;

    static void repeatFor(int millis, Runnable step) {
        long end = THREADS.getCurrentThreadCpuTime() + millis * 1_000_000L;
        while (THREADS.getCurrentThreadCpuTime() < end) step.run();
    }

    static void spin() {
        for (int i = 0; i < 10_000; i++) sink = i;
    }

    /** Small enough to be inlined once it is hot. */
    static void wrapper() {
        spin();
    }

    static void onMain() {
        repeatFor(100, ProfiledWork::wrapper);
    }

    static void onOther() {
        repeatFor(50, ProfiledWork::wrapper);
    }

    static void inNativeCode(byte[] noise) {
        Deflater deflater = new Deflater();
        repeatFor(50, () -> {
            deflater.reset();
            deflater.setInput(noise);
            deflater.deflate(new byte[1 << 16]);
        });
    }

    static void asleep() throws InterruptedException {
        Thread.sleep(100);
    }

    static void deep(int depth) {
        if (depth == 0) repeatFor(30, ProfiledWork::spin);
        else deep(depth - 1);
    }

    public static void main(String[] args) throws InterruptedException {
        byte[] noise = new byte[1 << 16];
        new Random(1).nextBytes(noise);
        Thread other = new Thread(ProfiledWork::onOther);
        other.start();
        onMain();
        inNativeCode(noise);
        asleep();
        deep(3000);
        System.gc();
        other.join();
        Runtime.getRuntime().halt(3);
    }
}
