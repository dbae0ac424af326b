// helper
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Small programs for the scripts beside this one to watch. The first argument names one. */
public class WatchedWork {
    static Object kept;

    static class Link {
        Link next;
        long[] cargo = new long[100];
        char letter = 'x';
        double ratio = 0.25;
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "types" -> types(3L, 1.5f, 0.1, "a\"\n\033[31m");
            case "callback" -> callback();
            case "native" -> System.nanoTime();
            case "exit" -> System.exit(7);
            case "count" -> count(Integer.parseInt(args[1]));
            case "threads" -> threads();
            case "spin" -> count(-1);
            case "wait" -> await();
            case "ping" -> ping(0);
            case "reflect" -> reflect();
            case "leak" -> leak();
            case "hoard" -> hoard();
            case "markup" -> markup();
            case "churn" -> churn();
            case "flood" -> System.out.write("x".repeat(1 << 20).getBytes());
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    static void types(long a, float b, double c, String d) {
        int[] pair = {1, 2};
        pair[1] += (int) (a * b * c * 100);
    }

    static void callback() {
        try {
            List.of(1, 0).forEach(WatchedWork::invert);
        } catch (ArithmeticException e) {
            kept = e;
        }
    }

    static void invert(int n) {
        kept = 1 / n;
    }

    /** Seven bytecodes a turn. */
    static void count(int turns) {
        int sum = 0;
        for (int i = 0; i != turns; i++) {
            sum++;
            sum++;
        }
    }

    static void threads() throws InterruptedException {
        Thread other = new Thread(() -> count(100_000), "other");
        other.start();
        other.join();
    }

    static void await() throws Exception {
        int marker = 31337;
        Files.createFile(Path.of("waiting"));
        Thread.sleep(60_000 + marker);
    }

    static void ping(int n) {
        pong(n, 1L);
    }

    static void pong(int n, long more) {
        ping(n + 1);
    }

    static void reflect() throws Exception {
        WatchedWork.class.getDeclaredMethod("reflect").invoke(null);
    }

    static void leak() {
        while (true) {
            Link link = new Link();
            link.next = (Link) kept;
            kept = link;
        }
    }

    static void hoard() {
        List<int[]> rows = new ArrayList<>();
        while (true) {
            rows.add(new int[300_000]);
            rows.get(0)[299_999] = -5;
        }
    }

    static void markup() {
        String text = "</script><!--<img src=x onerror=alert(1)>\u2028\ud83d\ude00\t\0";
        Thread.currentThread().setName(text);
        StringBuilder builder = new StringBuilder("<b>");
        builder.append("bold");
        List<Object> list = new ArrayList<>(List.of(builder));
        int[] numbers = {3, 1, 2};
        java.util.Arrays.sort(numbers);
        WeakReference<Object> weak = new WeakReference<>(new Link());
        System.gc();
        System.out.println(text + list + weak.get());
    }

    /** Over a million steps, with collections all through them. */
    static void churn() {
        for (int i = 0; i < 200; i++) {
            kept = new byte[100_000];
            count(1000);
        }
    }
}
