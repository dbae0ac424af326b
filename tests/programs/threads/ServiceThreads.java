// javac: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
// flags: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
import java.io.FileInputStream;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import javax.management.NotificationEmitter;
import jdk.internal.misc.Signal;

/** No way of listing threads shows a new one after the VM's own services have been used. */
public class ServiceThreads {
    static Set<String> names(Iterable<Thread> threads) {
        Set<String> names = new TreeSet<>();
        for (Thread thread : threads) names.add(thread.getName());
        return names;
    }

    static Set<String> inGroups() {
        Thread[] threads = new Thread[100];
        int count = Thread.currentThread().getThreadGroup().getParent().enumerate(threads);
        return names(Arrays.asList(threads).subList(0, count));
    }

    public static void main(String[] args) throws Exception {
        Set<String> grouped = inGroups();
        int count = ManagementFactory.getThreadMXBean().getThreadCount();
        Set<String> all = names(Thread.getAllStackTraces().keySet());
        Check.that(all.containsAll(Set.of("Common-Cleaner", "Signal Dispatcher", "Notification Thread")), "" + all);

        new FileInputStream("/dev/null").close();
        ((NotificationEmitter) ManagementFactory.getGarbageCollectorMXBeans().get(0))
                .addNotificationListener((notification, handback) -> { }, null, null);
        System.gc();
        CountDownLatch handled = new CountDownLatch(1);
        Thread[] handler = new Thread[1];
        Signal.handle(new Signal("WINCH"), signal -> {
            handler[0] = Thread.currentThread();
            handled.countDown();
        });
        Signal.raise(new Signal("WINCH"));
        handled.await();
        handler[0].join();

        Check.equal(grouped, inGroups());
        Check.equal(all, names(Thread.getAllStackTraces().keySet()));
        Check.equal(count, ManagementFactory.getThreadMXBean().getThreadCount());
    }
}
