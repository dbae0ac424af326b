// helper
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;

/** Uses the standard streams while it has a file open, and writes to that file which of them failed. */
public class StreamUser {
    public static void main(String[] args) throws IOException {
        try (PrintStream report = new PrintStream(new FileOutputStream(args[0]))) {
            try {
                System.in.read();
            } catch (IOException closed) {
                report.print("in");
            }
            System.out.println("stray");
            System.err.println("stray");
            if (System.out.checkError()) report.print("out");
            if (System.err.checkError()) report.print("err");
        }
    }
}
