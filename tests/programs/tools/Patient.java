// helper
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;

/** Holds a lock and 1,234 objects of one class, and waits for its input to end. With an argument it fills the heap. */
public class Patient {
    record Pill(int number) {}

    static final Pill[] pills = new Pill[1234];
    static final List<long[]> ballast = new ArrayList<>(100_000);

    public static void main(String[] args) throws Exception {
        java.util.Arrays.setAll(pills, Pill::new);
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        byte[] ready = "ready\n".getBytes();
        var out = new java.io.FileOutputStream(java.io.FileDescriptor.out);
        var in = new java.io.FileInputStream(java.io.FileDescriptor.in);
        for (int size = 1 << 16; args.length > 0 && size > 0; size /= 2) {
            try {
                while (true) ballast.add(new long[size]);
            } catch (OutOfMemoryError full) {
                continue;
            }
        }
        out.write(ready);
        in.read();
        ballast.clear();
        lock.unlock();
    }
}
