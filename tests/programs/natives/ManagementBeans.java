// flags: -Xmx64m -XX:+UseSerialGC -Dmarker=1
// stress: 50000
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.management.RuntimeMXBean;
import java.lang.management.ThreadMXBean;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;
import javax.management.openmbean.CompositeData;

/** The platform's management beans, but for what threads/ThreadBean covers. */
public class ManagementBeans {
    static final int MB = 1 << 20;
    static Object kept;

    static class Mortal {}

    static MemoryPoolMXBean pool(String name) {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getName().equals(name)) return pool;
        throw new AssertionError("no pool " + name);
    }

    static BlockingQueue<Notification> listen(Object emitter) {
        BlockingQueue<Notification> queue = new LinkedBlockingQueue<>();
        ((NotificationEmitter) emitter).addNotificationListener((notification, handback) -> queue.add(notification), null, null);
        return queue;
    }

    static void memory() throws InterruptedException {
        MemoryPoolMXBean old = pool("Tenured Gen");
        Check.equal("[MarkSweepCompact]", Arrays.toString(old.getMemoryManagerNames()));
        Check.that(pool("Metaspace").getUsage().getUsed() > 0, "metaspace is in use");
        Check.equal(null, pool("Metaspace").getCollectionUsage());
        Check.that(!pool("Eden Space").isUsageThresholdSupported(), "Eden has no usage threshold");
        GarbageCollectorMXBean full = (GarbageCollectorMXBean) ManagementFactory.getGarbageCollectorMXBeans().get(1);
        Check.equal("[Eden Space, Survivor Space, Tenured Gen]", Arrays.toString(full.getMemoryPoolNames()));

        BlockingQueue<Notification> collections = listen(full), thresholds = listen(ManagementFactory.getMemoryMXBean());
        old.setUsageThreshold(10 * MB);
        long count = full.getCollectionCount();
        kept = new byte[12 * MB];
        System.gc();
        Check.that(full.getCollectionCount() > count, "the collection is counted");
        GcInfo last = full.getLastGcInfo();
        Check.that((Integer) last.get("GcThreadCount") >= 1, "GcThreadCount");
        Check.equal(full.getCollectionCount(), last.getId());
        Check.that(last.getMemoryUsageAfterGc().get("Tenured Gen").getUsed() >= 12 * MB, "the array is old");
        Check.that(old.getCollectionUsage().getUsed() >= 12 * MB, "usage after the collection");
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        Check.that(heap.getUsed() >= 12 * MB && heap.getMax() == Runtime.getRuntime().maxMemory(), heap.toString());

        GarbageCollectionNotificationInfo info;
        do info = GarbageCollectionNotificationInfo.from((CompositeData) collections.take().getUserData());
        while (info.getGcInfo().getId() != last.getId());
        Check.equal("System.gc(), end of major GC", info.getGcCause() + ", " + info.getGcAction());
        Check.equal(MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED, thresholds.take().getType());
        Check.equal(1, old.getUsageThresholdCount());
        old.setCollectionUsageThreshold(10 * MB);
        System.gc();
        Check.equal(MemoryNotificationInfo.MEMORY_COLLECTION_THRESHOLD_EXCEEDED, thresholds.take().getType());

        kept = null;
        System.gc();
        Check.that(old.getPeakUsage().getUsed() >= 12 * MB, "the peak is remembered");
        old.resetPeakUsage();
        Check.that(old.getPeakUsage().getUsed() < 12 * MB, "the peak is reset");
    }

    static void loadMortal() throws Exception {
        URL classes = ManagementBeans.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
            loader.loadClass("ManagementBeans$Mortal");
        }
    }

    static void classes() throws Exception {
        ClassLoadingMXBean bean = ManagementFactory.getClassLoadingMXBean();
        long total = bean.getTotalLoadedClassCount(), unloaded = bean.getUnloadedClassCount();
        loadMortal();
        System.gc();
        Check.that(total > 300 && bean.getTotalLoadedClassCount() > total, "loading is counted");
        Check.that(bean.getUnloadedClassCount() > unloaded, "unloading is counted");
    }

    static void runtime() {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        Check.equal(ProcessHandle.current().pid(), runtime.getPid());
        Check.that(runtime.getInputArguments().contains("-Dmarker=1"), "the arguments are known");
        long uptime = runtime.getUptime(), error = System.currentTimeMillis() - runtime.getStartTime() - uptime;
        Check.that(uptime > 0 && Math.abs(error) < 5000, "the start time and the uptime agree");
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        Check.equal(Runtime.getRuntime().availableProcessors(), system.getAvailableProcessors());
        Check.that(system.getTotalMemorySize() > 64 * MB, "the machine has memory");
        HotSpotDiagnosticMXBean diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        Check.equal("67108864", diagnostic.getVMOption("MaxHeapSize").getValue());
        Check.equal("true", diagnostic.getVMOption("UseCompressedOops").getValue());
        Check.fails(IllegalArgumentException.class, () -> diagnostic.getVMOption("NoSuchFlag"));
        Check.fails(IllegalArgumentException.class, () -> diagnostic.setVMOption("MaxHeapSize", "1"));
    }

    /** Every attribute can be read, but for those that the bean itself says that it lacks. */
    static void server() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        int count = 0;
        for (ObjectName name : server.queryNames(null, null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                    count++;
                } catch (RuntimeMBeanException e) {
                    Check.that(attribute.getName().matches(".*Threshold.*|BootClassPath"), attribute.getName() + ": " + e);
                }
            }
        }
        Check.that(count > 100, count + " attributes");
    }

    /** The counts are kept apart from the lists, and must agree with them, the VM's own threads included. */
    static void threadCounts() {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        Set<Thread> all = Thread.getAllStackTraces().keySet();
        Check.equal(all.size(), bean.getThreadCount());
        Check.equal(all.size(), bean.getAllThreadIds().length);
        Check.equal(all.size(), bean.dumpAllThreads(false, false).length);
        Check.equal(all.stream().filter(Thread::isDaemon).count(), bean.getDaemonThreadCount());
    }

    /** Only later updates of 25 have this bean. */
    static void aotCache() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("jdk.management:type=HotSpotAOTCache");
        if (server.isRegistered(name)) Check.equal(false, server.invoke(name, "endRecording", null, null));
    }

    public static void main(String[] args) throws Exception {
        threadCounts();
        memory();
        threadCounts();
        classes();
        runtime();
        server();
        aotCache();
    }
}
