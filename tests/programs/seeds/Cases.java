// helper
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;

/** Runs the static method that its argument names, such as Faulty.lazySingleton, and helps to write those. */
public class Cases {
    interface Work {
        void run() throws Exception;
    }

    static Runnable unchecked(Work work) {
        return () -> {
            try {
                work.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        };
    }

    static Thread start(Work work) {
        Thread thread = new Thread(unchecked(work));
        thread.start();
        return thread;
    }

    /** Runs each on a thread of its own, and waits for all. */
    static void together(Work... works) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (Work work : works) threads.add(start(work));
        for (Thread thread : threads) thread.join();
    }

    static void twice(Work work) throws InterruptedException {
        together(work, work);
    }

    static void require(boolean condition) {
        if (!condition) throw new AssertionError("the fault has shown");
    }

    public static void main(String[] args) throws Throwable {
        String[] name = args[0].split("\\.");
        try {
            Class.forName(name[0]).getDeclaredMethod(name[1]).invoke(null);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
        // Every switch moves the virtual clock, so this tells two schedules apart.
        if (args.length > 1) System.out.println(System.nanoTime() + " " + new Object().hashCode());
    }
}
