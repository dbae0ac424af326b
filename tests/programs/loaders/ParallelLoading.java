import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** One thread loads a class and the others wait; only a parallel capable loader is entered by several. */
public class ParallelLoading {
    static <T> List<T> race(Callable<T> task) throws Exception {
        CountDownLatch ready = new CountDownLatch(4);
        List<FutureTask<T>> tasks = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            tasks.add(new FutureTask<>(() -> { ready.countDown(); ready.await(); return task.call(); }));
            new Thread(tasks.get(i)).start();
        }
        List<T> results = new ArrayList<>();
        for (FutureTask<T> started : tasks) results.add(started.get());
        return results;
    }

    static final class Capable extends ClassLoader {
        static { registerAsParallelCapable(); }

        final CountDownLatch inside = new CountDownLatch(4);

        @Override protected Class<?> findClass(String name) {
            Check.that(!Thread.holdsLock(this), "a parallel capable loader is not locked");
            inside.countDown();
            try {
                Check.that(inside.await(60, TimeUnit.SECONDS), "four threads are inside at once");
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            byte[] bytes = new Asm(55, "public " + name).bytes();
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] args) throws Exception {
        ChildFirstLoader serial = new ChildFirstLoader("serial", null, new Asm(55, "public Data")) {
            @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                Check.that(Thread.holdsLock(this), "the VM locks an ordinary loader");
                Thread.yield();
                return super.loadClass(name, resolve);
            }
        };
        Check.equal(1, Set.copyOf(race(() -> Class.forName("Data", false, serial))).size());
        Check.equal(List.of("Data"), serial.asked);

        Capable capable = new Capable();
        Check.equal(4, Set.copyOf(race(() -> Class.forName(Thread.currentThread().getName().replace('-', '_'), false, capable))).size());

        Set<Class<?>> seen = ConcurrentHashMap.newKeySet();
        List<String> names = List.of("java.util.zip.GZIPOutputStream", "java.io.LineNumberReader", "java.util.GregorianCalendar",
                "java.sql.Timestamp", "org.objectweb.asm.ClassReader", "org.objectweb.asm.signature.SignatureWriter");
        race(() -> {
            for (String name : names) seen.add(Class.forName(name, false, ClassLoader.getSystemClassLoader()));
            return null;
        });
        Check.equal(names.size(), seen.size());
    }
}
