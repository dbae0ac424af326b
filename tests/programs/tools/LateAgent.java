// helper
import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.VirtualMachine;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import javax.management.ObjectName;

/** The program of late-agents.sh, which loads agents into its own VM. It is the Java one too. */
public class LateAgent implements ClassFileTransformer {
    static final StringJoiner ARGUMENTS = new StringJoiner(" ");
    static Instrumentation vm;

    public static void agentmain(String arguments, Instrumentation given) {
        ARGUMENTS.add(arguments);
        vm = given;
    }

    @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        return old == UUID.class ? Retransformer.edit(bytes, "UUID string too large", "UUID string too LARGE") : null;
    }

    static native int dumpRequests();

    static String command(String name, String... arguments) throws Exception {
        boolean any = arguments.length > 0;
        return (String) ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"),
                name, any ? new Object[] {arguments} : null, any ? new String[] {String[].class.getName()} : null);
    }

    public static void main(String[] args) throws Exception {
        VirtualMachine self = VirtualMachine.attach(String.valueOf(ProcessHandle.current().pid()));
        self.loadAgent("agent.jar", "first");
        Check.equal("return code: 0\n", command("jvmtiAgentLoad", "agent.jar", "second"));
        Check.equal("first second", ARGUMENTS.toString());

        Class<?> loaded = UUID.class; // The snapshot has it.
        Check.that(List.of(vm.getAllLoadedClasses()).contains(loaded), "UUID is listed");
        vm.addTransformer(new LateAgent(), true);
        vm.retransformClasses(UUID.class);
        Check.fails(IllegalArgumentException.class, "UUID string too LARGE", () -> UUID.fromString("0".repeat(40)));

        String probe = Path.of("libprobe.so").toAbsolutePath().toString();
        Check.equal(7, Check.fails(AgentInitializationException.class, () -> self.loadAgentPath(probe, "7")).returnValue());
        self.loadAgentPath(probe, "0");
        command("jvmtiDataDump");
        Check.equal(1, dumpRequests());
        Check.fails(AgentLoadException.class, () -> self.loadAgentLibrary("absent"));
        Check.fails(AgentLoadException.class, () -> self.loadAgent("absent.jar"));
    }
}
