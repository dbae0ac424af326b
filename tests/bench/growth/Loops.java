import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.*;

/**
 * Hot loops in rounds of well under a millisecond, to see how a VM's time grows with the work.
 *
 * <pre>
 * Loops list
 * Loops progress LOOP START    prints the rounds done and the microseconds since START, as the rounds grow by fifths
 * Loops threads LOOP COUNT     has so many threads each do the same rounds
 * </pre>
 */
public class Loops {
    static final String[] NAMES = {"checksum", "edit-distance", "heat-flow", "game-search", "tree-nodes", "word-count"};
    static final int LONGEST_MICROS = 1_000_000, ROUNDS_PER_THREAD = 3000;
    static final byte[] BYTES = new byte[20_000];
    static final String TEXT = "the quick brown fox jumps over the lazy dog and then naps in the warm afternoon sun";
    static volatile long sink;

    static long tree(int round) {
        SearchTrees.Avl tree = null;
        for (int i = 0; i < 500; i++) tree = SearchTrees.Avl.insert(tree, (round + i) * 7919 % 1009);
        return tree.height;
    }

    static long words(int round) {
        Map<String, Integer> counts = new HashMap<>();
        for (int line = 0; line < 20; line++) {
            for (String word : TEXT.substring((round + line) % 20).split(" ")) counts.put(word, counts.getOrDefault(word, 0) + 1);
        }
        return new TreeMap<>(counts).toString().length();
    }

    static long run(String loop, int round) {
        return switch (loop) {
            case "checksum" -> Hashing.crc(BYTES);
            case "edit-distance" -> Alignment.editDistance(TEXT, TEXT.substring(round % 7));
            case "heat-flow" -> (long) Numerics.heat(30, 20);
            case "game-search" -> Bitboards.search(0x0000_0008_1000_0000L, 0x0000_0010_0800_0000L, 5 + round % 2, -999, 999);
            case "tree-nodes" -> tree(round);
            case "word-count" -> words(round);
            default -> throw new IllegalArgumentException(loop);
        };
    }

    static void progress(String loop, long start) {
        StringBuilder report = new StringBuilder();
        long micros = 0;
        for (int round = 0, goal = 1; micros < LONGEST_MICROS; goal += goal / 5 + 1) {
            while (round < goal) sink = run(loop, round++);
            micros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()) - start;
            report.append(round).append(' ').append(micros).append('\n');
        }
        System.out.print(report);
    }

    public static void main(String[] args) {
        switch (args[0]) {
            case "list" -> System.out.println(String.join(" ", NAMES));
            case "progress" -> progress(args[1], Long.parseLong(args[2]));
            default -> {
                for (int i = 0; i < Integer.parseInt(args[2]); i++) {
                    new Thread(() -> {
                        for (int round = 0; round < ROUNDS_PER_THREAD; round++) sink = run(args[1], round);
                    }).start();
                }
            }
        }
    }
}
