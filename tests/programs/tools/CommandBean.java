// flags: -Xmx64m -Dcolour=green
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;

/** The diagnostic commands, through their bean. */
public class CommandBean {
    static final MBeanServer server = ManagementFactory.getPlatformMBeanServer();

    public static void main(String[] args) throws Exception {
        has("at CommandBean.main(CommandBean.java:14)", run("threadPrint", "-l"));
        has("-XX:MaxHeapSize=67108864 ", run("vmFlags"));
        has("\ncolour=green\n", run("vmSystemProperties"));
        has("\njava_command: CommandBean\n", run("vmCommandLine"));
        has("\nJDK " + Runtime.version().feature(), run("vmVersion"));
        has("  [B (java.base@", run("gcClassHistogram"));
        has(" used ", run("gcHeapInfo"));
        has("\nThread.print\n", run("help"));
        has("\t-l : [optional] ", run("help", "Thread.print"));
        Check.that(run("vmUptime").matches("\\d+\\.\\d{3} s\n"), "the uptime is in seconds");
        Check.equal("", server.invoke(name(), "gcRun", null, null));
        Check.fails(RuntimeMBeanException.class, () -> run("threadPrint", "-x"));

        Thread blocked = new Thread(() -> {
            synchronized (server) {
                Thread.yield();
            }
        });
        synchronized (server) {
            blocked.start();
            while (blocked.getState() != Thread.State.BLOCKED) Thread.yield();
            Check.equal(29, blocked.getStackTrace()[0].getLineNumber());
            has("(CommandBean.java:29)\n\t- waiting to lock <", run("threadPrint"));
        }

        if (Runtime.version().feature() >= 21 || System.getProperty("java.vm.name").contains("cjvm")) {
            try {
                Check.that(false, "an empty name gave " + run("threadDumpToFile", "''"));
            } catch (RuntimeMBeanException e) {
                Check.equal("The argument 'filepath' is mandatory.", e.getCause().getMessage());
            }
        }
        if (Runtime.version().feature() < 21 && System.getProperty("java.vm.name").contains("cjvm")) {
            run("threadDumpToFile", "threads");
            has("at CommandBean.main(", Files.readString(Path.of("threads")));
        } else if (Runtime.version().feature() >= 21) {
            Path file = Path.of("all threads").toAbsolutePath();
            run("threadDumpToFile", "-format=json", "'" + file + "'");
            has("\"threadContainers\"", Files.readString(file));
        }
    }

    static ObjectName name() throws Exception {
        return new ObjectName("com.sun.management:type=DiagnosticCommand");
    }

    static String run(String operation, String... arguments) throws Exception {
        return (String) server.invoke(name(), operation, new Object[] {arguments}, new String[] {String[].class.getName()});
    }

    static void has(String part, String text) {
        Check.that(text.contains(part), part + " is in " + text);
    }
}
