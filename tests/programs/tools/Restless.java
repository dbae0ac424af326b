// helper
import java.lang.ref.WeakReference;

/** Collects without a pause on one thread, and ends the VM in the way that its input names. */
public class Restless {
    static volatile Object kept;

    public static void main(String[] args) throws Exception {
        Thread collector = new Thread(() -> {
            for (int i = 0;; i++) {
                kept = new WeakReference<>(new long[i % 5000]);
                if (i % 500 == 0) System.gc();
            }
        });
        collector.setDaemon(true);
        collector.start();
        System.out.println("ready");
        switch (System.in.read()) {
            case 'e' -> System.exit(0);
            case 'h' -> Runtime.getRuntime().halt(0);
            default -> { }
        }
    }
}
