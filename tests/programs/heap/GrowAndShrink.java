// flags: -Xmx512m
// cjvm only
// stress: 50000
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The heap starts small, grows with what is live, and gives its pages back after a full collection. */
public class GrowAndShrink {
    static long residentMegabytes() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status")))
            if (line.startsWith("VmRSS:")) return Long.parseLong(line.replaceAll("\\D", "")) >> 10;
        throw new AssertionError("no VmRSS");
    }

    public static void main(String[] args) throws IOException {
        Runtime runtime = Runtime.getRuntime();
        Check.that(runtime.totalMemory() <= 48 << 20, "it starts small");
        byte[][] live = new byte[2400][];
        Arrays.setAll(live, i -> new byte[64 << 10]);
        Garbage.make(100);
        System.gc(); // Under a sanitizer the first one adds much memory of its own.
        long grown = residentMegabytes();
        Check.that(runtime.totalMemory() >= 150 << 20, "it grows");
        live = null;
        System.gc();
        Check.that(runtime.totalMemory() <= 48 << 20, "it shrinks");
        Check.that(residentMegabytes() < grown - 100, "its pages go back to the system");
        for (long word : new long[1 << 20]) if (word != 0) throw new AssertionError("reused memory is not zero");
    }
}
