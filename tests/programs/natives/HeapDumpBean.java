import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** HotSpotDiagnosticMXBean.dumpHeap writes the heap to a new file, and overwrites none. */
public class HeapDumpBean {
    static String kept = "needle".repeat(3);

    public static void main(String[] args) throws IOException {
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        Check.equal("false", bean.getVMOption("HeapDumpOnOutOfMemoryError").getValue());
        bean.dumpHeap("heap.hprof", true);
        String dump = Files.readString(Path.of("heap.hprof"), StandardCharsets.ISO_8859_1);
        Check.that(dump.startsWith("JAVA PROFILE 1.0.2") && dump.contains(kept), "the dump has a live string");
        Check.fails(IOException.class, "File exists", () -> bean.dumpHeap("heap.hprof", false));
    }
}
