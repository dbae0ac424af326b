// flags: -Djdk.attach.allowAttachSelf -Dcolour=green --add-exports=jdk.internal.jvmstat/sun.jvmstat.monitor=ALL-UNNAMED
// javac: --add-exports=jdk.internal.jvmstat/sun.jvmstat.monitor=ALL-UNNAMED
// cjvm only
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import sun.jvmstat.monitor.MonitoredHost;
import sun.jvmstat.monitor.MonitoredVm;
import sun.jvmstat.monitor.VmIdentifier;

/** A program attaches to its own VM, reads its own counters, and sends its own listener malformed requests. */
public class SelfAttach {
    static final String PID = String.valueOf(ProcessHandle.current().pid());

    public static void main(String[] args) throws Exception {
        VirtualMachine self = VirtualMachine.attach(PID);
        Check.equal("101\n", send("2\0"));
        Check.equal("-1\nThe request is incomplete.\n", send("1\0jcmd\0"));
        Check.equal("-1\nOperation %s not recognized!\n", send("1\0%s\0\0\0\0"));
        Check.equal("-1\nUnknown diagnostic command\n", send("1\0jcmd\0GC.walk\0\0\0"));
        Check.equal("-1\nflag 'NewRatio' cannot be changed\n", send("1\0setflag\0NewRatio\0003\0\0"));
        Check.equal("-1\nNo dump file specified\n", send("1\0dumpheap\0\0\0\0"));
        Check.equal("green", self.getSystemProperties().getProperty("colour"));
        Check.equal("SelfAttach", self.getAgentProperties().getProperty("sun.java.command"));

        VmIdentifier id = new VmIdentifier(PID);
        MonitoredVm counters = MonitoredHost.getMonitoredHost(id).getMonitoredVm(id);
        long before = (Long) counters.findByName("sun.gc.collector.1.invocations").getValue();
        System.gc();
        Check.that((Long) counters.findByName("sun.gc.collector.1.invocations").getValue() > before, "it is counted");
        long classes = (Long) counters.findByName("java.cls.loadedClasses").getValue();
        Check.that(classes > 400 && classes <= ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount(),
                "so are the classes");
        Check.equal("SelfAttach", counters.findByName("sun.rt.javaCommand").getValue());
    }

    static String send(String request) throws IOException {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of("/tmp/.java_pid" + PID))) {
            channel.write(ByteBuffer.wrap(request.getBytes()));
            channel.shutdownOutput();
            return new String(Channels.newInputStream(channel).readAllBytes());
        }
    }
}
