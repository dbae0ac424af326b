// flags: -Dgiven=first -Dgiven=second -Dbare
import java.nio.file.Files;
import java.nio.file.Path;

/** What a program finds when its main method starts. */
public class BootState {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        Check.equal("main", main.getName());
        Check.equal("main", main.getThreadGroup().getName());
        Check.equal("system", main.getThreadGroup().getParent().getName());
        Check.equal(1, main.getThreadGroup().activeCount());
        Check.equal(Thread.NORM_PRIORITY, main.getPriority());
        Check.equal(ClassLoader.getSystemClassLoader(), main.getContextClassLoader());
        Check.equal(1, new Throwable().getStackTrace().length);
        Check.equal("java.base", int[].class.getModule().getName());

        Check.equal("second", System.getProperty("given"));
        Check.equal("", System.getProperty("bare"));
        Check.equal("BootState", System.getProperty("sun.java.command"));
        Check.equal(System.getProperty("java.specification.version"), System.getProperty("java.vm.specification.version"));
        Check.that(Files.exists(Path.of(System.getProperty("java.home"), "lib", "modules")), "java.home is a JDK");
    }
}
