// helper
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.StringJoiner;

/** Does what its first argument names, for the scripts that test the heap's flags and logs. */
public class HeapProbe {
    record Link(Link next, byte[] ballast) { }

    static Link held;

    static MemoryUsage usage(String pool) {
        for (MemoryPoolMXBean bean : ManagementFactory.getMemoryPoolMXBeans())
            if (bean.getName().contains(pool)) return bean.getUsage();
        throw new AssertionError("no pool " + pool);
    }

    /** In kilobytes: committed/maximum. */
    static String sizes() {
        StringJoiner line = new StringJoiner(" ");
        for (String pool : new String[] {"Eden", "Survivor", "Tenured"})
            line.add((usage(pool).getCommitted() >> 10) + "/" + (usage(pool).getMax() >> 10));
        return line.toString();
    }

    static long minorCollections() {
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans())
            if (bean.getName().equals("Copy")) return bean.getCollectionCount();
        throw new AssertionError("no minor collector");
    }

    /** The number of minor collections that it takes to promote an array, which is 0 if it starts out old. */
    static long collectionsUntilOld(int size) {
        minorCollections(); // Loads its classes now.
        System.gc();
        long before = usage("Tenured").getUsed();
        long first = minorCollections();
        held = new Link(null, new byte[size]);
        while (usage("Tenured").getUsed() - before < size) Garbage.sink = new byte[50_000];
        return minorCollections() - first;
    }

    /** Fills the heap but for a sliver, and goes on making garbage that outlives each minor collection. */
    static String thrash() {
        try {
            for (;;) for (int i = 0; i < 1000; i++) held = new Link(held, null);
        } catch (OutOfMemoryError e) {
            for (int i = 0; i < 1500; i++) held = held.next();
        }
        try {
            for (int i = 0; i < 80; i++) Garbage.sink = new byte[8000];
            return "survived";
        } catch (OutOfMemoryError e) {
            held = null;
            return e.getMessage();
        }
    }

    static void loadAndDrop() throws Exception {
        URL[] path = {Path.of(System.getProperty("java.class.path")).toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(path, null)) {
            loader.loadClass("Garbage");
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "max" -> System.out.println(Runtime.getRuntime().maxMemory() >> 20);
            case "sizes" -> System.out.println(sizes());
            case "age" -> System.out.println(collectionsUntilOld(200_000));
            case "thrash" -> System.out.println(thrash());
            case "fill" -> {
                for (Link link = null;;) link = new Link(link, new byte[10_000]);
            }
            case "unload" -> {
                loadAndDrop();
                System.gc();
            }
            case "define" -> {
                for (int i = 0; i < 300; i++) loadAndDrop();
            }
            case "verbose" -> {
                ManagementFactory.getMemoryMXBean().setVerbose(true);
                System.gc();
            }
            default -> {
                held = new Link(null, new byte[100_000]);
                Garbage.make(Integer.parseInt(args[0]));
                System.gc();
            }
        }
    }
}
