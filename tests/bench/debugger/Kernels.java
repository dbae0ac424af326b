import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;

/** Runs the kernels that it is given the names of, and prints the processor time of that in milliseconds. */
public class Kernels {
    static Duration used() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    public static void main(String[] names) throws Exception {
        PrintStream out = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        Duration before = used();
        for (String name : names) Class.forName(name).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        out.println(used().minus(before).toMillis());
    }
}
