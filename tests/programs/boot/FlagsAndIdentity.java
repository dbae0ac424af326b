// flags: -Xmx32m -XX:NewRatio=3
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a program can learn about its VM, and the flags that it can change. */
public class FlagsAndIdentity {
    static final HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);

    public static void main(String[] args) throws Exception {
        Check.that(System.getProperty("java.vm.name").startsWith("OpenJDK 64-Bit "), "the name starts as Zero's does");
        Check.equal(Runtime.version().version(), Runtime.Version.parse(System.getProperty("java.vm.version")).version());

        Check.equal("3 VM_CREATION false", describe("NewRatio"));
        Check.equal("-1 DEFAULT false", describe("ActiveProcessorCount"));
        Check.equal("25.0 DEFAULT false", describe("MaxRAMPercentage"));
        Check.equal(" DEFAULT true", describe("HeapDumpPath"));
        Check.that(bean.getDiagnosticOptions().stream().anyMatch(option -> option.getName().equals("HeapDumpPath")),
                "the writeable flags are listed");
        Check.fails(IllegalArgumentException.class, () -> bean.setVMOption("NewRatio", "4"));

        bean.setVMOption("HeapDumpPath", "late.hprof");
        bean.setVMOption("HeapDumpOnOutOfMemoryError", "true");
        Check.equal("late.hprof MANAGEMENT true", describe("HeapDumpPath"));
        Check.equal("true MANAGEMENT true", describe("HeapDumpOnOutOfMemoryError"));
        Check.that(FlagEffects.overflows() && Files.size(Path.of("late.hprof")) > 0, "the changed flags take effect");
    }

    static String describe(String name) {
        VMOption option = bean.getVMOption(name);
        return option.getValue() + " " + option.getOrigin() + " " + option.isWriteable();
    }
}
