// helper
/** What host.c runs. DestroyJavaVM must wait for the thread, and then run the hook. */
public class Embedded {
    static void run() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Thread host = Thread.currentThread();
        new Thread(() -> {
            try {
                host.join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            System.out.println("late thread");
        }).start();
        System.out.println("property: " + System.getProperty("greeting"));
        throw new IllegalStateException("for the host");
    }
}
