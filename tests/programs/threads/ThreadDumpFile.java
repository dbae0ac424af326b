// jdk: 21-
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.HotSpotDiagnosticMXBean.ThreadDumpFormat;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** HotSpotDiagnosticMXBean.dumpThreads shows platform and virtual threads, and on JDK 25 their states and locks. */
public class ThreadDumpFile {
    static final class Held { }
    static final class Wanted { }
    static final class Awaited { }
    static final Wanted WANTED = new Wanted();
    static final boolean DETAILED = Runtime.version().feature() >= 25;

    static void hold(Runnable action) {
        synchronized (new Held()) { action.run(); }
    }

    static void park() { for (;;) LockSupport.park(new Awaited()); }

    static void block() { synchronized (WANTED) { park(); } }

    static void lock(ReentrantLock lock) { lock.lock(); }

    static void await() {
        Object awaited = new Awaited();
        synchronized (awaited) {
            try {
                for (;;) awaited.wait();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static void start(Thread.Builder builder, String name, Thread.State state, Runnable action) throws InterruptedException {
        Thread thread = builder.name(name).start(DETAILED ? () -> hold(action) : action);
        while (thread.getState() != state || !List.of(thread.getStackTrace()).toString().contains("." + name.split("-")[1] + "(")) Thread.sleep(1);
    }

    static String dump(ThreadDumpFormat format) throws Exception {
        Path file = Path.of(format.name()).toAbsolutePath();
        Files.deleteIfExists(file);
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(file.toString(), format);
        return Files.readString(file);
    }

    static void shows(String dump, String name, String state, String blocker) {
        String entry = dump.substring(dump.indexOf('"' + name + '"')).split("\n\n")[0];
        Check.that(entry.contains("ThreadDumpFile." + name.split("-")[1] + "("), entry);
        if (!DETAILED) return;
        Check.that(entry.contains(" " + state + " ") && entry.contains(blocker), entry);
        Check.that(entry.contains(" at java.base/java.lang.") && entry.contains(" at ThreadDumpFile.hold("), entry);
        Check.that(Pattern.compile("ThreadDumpFile.hold\\(.*\n *- locked <ThreadDumpFile.Held@").matcher(entry).find(), entry);
    }

    /** Later updates of 25 also say who owns the lock for which a thread is parked. */
    static void lockOwner() throws Exception {
        if (!DETAILED || Stream.of(Class.forName("jdk.internal.vm.ThreadSnapshot").getDeclaredFields())
                .noneMatch(field -> field.getName().equals("parkBlockerOwner"))) return;
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        start(Thread.ofVirtual(), "virtual-lock", Thread.State.WAITING, () -> lock(lock));
        shows(dump(ThreadDumpFormat.TEXT_PLAIN), "virtual-lock", "WAITING", ">, owner #" + Thread.currentThread().threadId() + "\n");
    }

    public static void main(String[] args) throws Exception {
        synchronized (WANTED) {
            for (String kind : List.of("platform", "virtual")) {
                Thread.Builder builder = kind.equals("virtual") ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
                start(builder, kind + "-park", Thread.State.WAITING, ThreadDumpFile::park);
                if (!DETAILED && kind.equals("virtual")) break; // The others would each keep a carrier.
                start(builder, kind + "-await", Thread.State.WAITING, ThreadDumpFile::await);
                start(builder, kind + "-block", Thread.State.BLOCKED, ThreadDumpFile::block);
            }
            String text = dump(ThreadDumpFormat.TEXT_PLAIN);
            for (String kind : List.of("platform", "virtual")) {
                shows(text, kind + "-park", "WAITING", "- parking to wait for <ThreadDumpFile$Awaited@");
                if (!DETAILED && kind.equals("virtual")) break;
                shows(text, kind + "-await", "WAITING", "- waiting on <ThreadDumpFile$Awaited@");
                shows(text, kind + "-block", "BLOCKED", "- waiting to lock <ThreadDumpFile$Wanted@");
            }
            Check.that(dump(ThreadDumpFormat.JSON).contains("\"name\": \"virtual-park\""), "the JSON dump has the virtual thread");
        }
        lockOwner();
    }
}
