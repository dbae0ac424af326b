// jdk: 25-
// stress: 50000
import java.util.Arrays;

/** A String made from an array that another thread is changing still equals every String of its characters. */
public class RacingCharacters {
    static volatile boolean done;

    public static void main(String[] args) {
        char[] chars = new char[2000];
        Arrays.fill(chars, 'a');
        String narrow = new String(chars);
        new Thread(() -> {
            while (!done) chars[0] ^= 0x100;
        }).start();
        try {
            for (long end = System.nanoTime() + 500_000_000; System.nanoTime() < end;) {
                String made = new String(chars);
                Check.equal(made.charAt(0) == 'a', made.equals(narrow));
            }
        } finally {
            done = true;
        }
    }
}
