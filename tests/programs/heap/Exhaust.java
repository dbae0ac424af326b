// helper
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Takes all there is of what its argument names, and says how that ended. */
public class Exhaust {
    /** A class with nothing but a long text in its constant pool. */
    static byte[] largeClass() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xcafebabe);
        out.writeInt(61);
        String[] texts = {"Large", "java/lang/Object", "x".repeat(60_000)};
        out.writeShort(1 + 2 * texts.length);
        for (int i = 0; i < texts.length; i++) {
            out.write(1);
            out.writeUTF(texts[i]);
            out.write(i < 2 ? 7 : 8);
            out.writeShort(1 + 2 * i);
        }
        for (int value : new int[] {0, 2, 4, 0, 0, 0, 0}) out.writeShort(value);
        return bytes.toByteArray();
    }

    /** Classes share equal texts, so each gets one of its own. */
    static Object define(byte[] bytes, int number) throws Exception {
        bytes[100] = (byte) (1 + number % 127);
        bytes[101] = (byte) (1 + number / 127);
        return MethodHandles.lookup().defineHiddenClass(bytes, false);
    }

    static Thread sleeper() {
        Thread thread = new Thread(() -> {
            for (;;) LockSupport.park();
        });
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        List<Object> held = new ArrayList<>();
        byte[] large = largeClass();
        try {
            for (;;)
                held.add(switch (args[0]) {
                    case "heap" -> new byte[100_000];
                    case "threads" -> sleeper();
                    default -> define(large, held.size());
                });
        } catch (OutOfMemoryError e) {
            int count = held.size();
            held.clear();
            System.out.println(args[0].equals("threads") && count > 50 ? "more than 50 threads" : e.getMessage());
        }
    }
}
