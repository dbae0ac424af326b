import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What the collector benchmark runs on each VM: {@code Workload SHAPE MEGABYTES}.
 *
 * <p>It builds a live set of that size, then replaces as much again piece by piece while short-lived garbage flows
 * through, and calls System.gc() three times on the way. Every object has the same size on both VMs.
 */
public final class Workload {
    private static final int NODE_BYTES = 24;
    private static final int ROUNDS = 3;
    private static final int THREADS = 64;

    static volatile Object garbage;

    private static final class Node {
        Node first, second;
        final int value;

        Node(Node first, Node second, int value) {
            this.first = first;
            this.second = second;
            this.value = value;
        }
    }

    private abstract static class Shape {
        private long seed = 1;

        int random(int bound) {
            seed = seed * 6364136223846793005L + 1442695040888963407L;
            return (int) ((seed >>> 33) % bound);
        }

        /** Replaces some nodes by new ones, and returns how many. */
        abstract int replace();

        /** Makes three bytes of garbage for each that it replaces. */
        void churn(int nodes) {
            for (int done = 0, owed = 0; done < nodes;) {
                int replaced = replace();
                done += replaced;
                for (owed += 3 * NODE_BYTES * replaced; owed > 0; owed -= 512) garbage = new byte[512 - 16];
            }
        }
    }

    private static final class Trees extends Shape {
        private static final int DEPTH = 10, SIZE = (1 << DEPTH) - 1;
        private final Node[] forest;

        Trees(int nodes) {
            forest = new Node[nodes / SIZE];
            for (int i = 0; i < forest.length; i++) forest[i] = tree(DEPTH);
        }

        private static Node tree(int depth) {
            return depth == 1 ? new Node(null, null, 1) : new Node(tree(depth - 1), tree(depth - 1), depth);
        }

        @Override int replace() {
            forest[random(forest.length)] = tree(DEPTH);
            return SIZE;
        }
    }

    /** Four long queues, whose nodes are interleaved in memory in runs of a hundred. */
    private static final class Lists extends Shape {
        private static final int RUN = 100;
        private final Node[] heads = new Node[4], tails = new Node[4];

        Lists(int nodes) {
            for (int i = 0; i < heads.length; i++) heads[i] = tails[i] = new Node(null, null, 0);
            for (int i = 0; i < nodes / RUN; i++) append(i % heads.length);
        }

        private void append(int list) {
            Node tail = tails[list];
            for (int i = 0; i < RUN; i++) tail = tail.first = new Node(null, null, i);
            tails[list] = tail;
        }

        @Override int replace() {
            int list = random(heads.length);
            append(list);
            for (int i = 0; i < RUN; i++) heads[list] = heads[list].first;
            return RUN;
        }
    }

    /** One array of references, stored into at random. */
    private static final class Table extends Shape {
        private static final int BATCH = 100;
        private final Node[] table;

        Table(int nodes) {
            table = new Node[nodes / 7 * 6]; // The array itself is a seventh of the live set.
            for (int i = 0; i < table.length; i++) table[i] = new Node(null, null, i);
        }

        @Override int replace() {
            for (int i = 0; i < BATCH; i++) table[random(table.length)] = new Node(null, null, i);
            return BATCH;
        }
    }

    private static void runAlone(Shape shape, int nodes) {
        for (int round = 0; round < ROUNDS; round++) {
            shape.churn(nodes / ROUNDS);
            System.gc();
        }
        garbage = shape;
    }

    private static void runThreads(int nodes) throws InterruptedException {
        Shape[] shapes = new Shape[THREADS];
        for (int round = 0; round < ROUNDS; round++) {
            Thread[] threads = new Thread[THREADS];
            for (int i = 0; i < THREADS; i++) {
                int own = i;
                threads[i] = new Thread(() -> {
                    if (shapes[own] == null) shapes[own] = new Trees(nodes / THREADS);
                    shapes[own].churn(nodes / THREADS / ROUNDS);
                });
                threads[i].start();
            }
            for (Thread thread : threads) thread.join();
            System.gc();
        }
    }

    /** Minor collections beside an old generation that nothing touches. */
    private static void runIdle(int nodes) {
        Shape untouched = new Trees(nodes);
        System.gc();
        for (int i = 0; i < 200_000; i++) garbage = new byte[4096 - 16];
        garbage = untouched;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        int nodes = (int) ((Long.parseLong(args[1]) << 20) / NODE_BYTES);
        switch (args[0]) {
            case "trees" -> runAlone(new Trees(nodes), nodes);
            case "lists" -> runAlone(new Lists(nodes), nodes);
            case "arrays" -> runAlone(new Table(nodes), nodes);
            case "threads" -> runThreads(nodes);
            case "idle" -> runIdle(nodes);
            default -> throw new IllegalArgumentException("no such shape: " + args[0]);
        }
        for (String line : Files.readAllLines(Path.of("/proc/self/status")))
            if (line.startsWith("VmHWM:")) System.out.println(line);
    }
}
