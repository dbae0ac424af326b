// flags: -Xmx6m -Xmn256k -XX:MaxTenuringThreshold=3 -XX:PretenureSizeThreshold=6k
// cjvm only
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Four threads mutate one random graph through thousands of collections, and check it against a model.
 *
 * <p>The model is made of numbers alone, so no fault in moving objects can change it. A node has an id, from which
 * its size and contents follow, and beside each reference it keeps the id of the node that must be there.
 */
public class ObjectGraph {
    static final int THREADS = 4, ROOTS = 512, STEPS = Integer.getInteger("steps", 25_000);
    static final long SEED = Long.getLong("seed", 1);

    static final class Node {
        final int id, hash;
        final int[] payload;
        final Node[] edges;
        final int[] edgeIds;
        Node next;
        int nextId;
        WeakReference<Node> weak;
        int weakId;

        Node(int id) {
            this.id = id;
            hash = id % 3 == 0 ? System.identityHashCode(this) : 0;
            payload = new int[payloadLength(id)];
            payload[0] = payload[payload.length - 1] = id;
            edges = new Node[id % 211 == 0 ? 300 + id % 2000 : id % 3];
            edgeIds = new int[edges.length];
        }

        static int payloadLength(int id) {
            return id % 97 == 0 ? 2000 : 1 + id % 40;
        }
    }

    /** A root and its id change together, under the lock of the same index. */
    static final Node[] roots = new Node[ROOTS];
    static final int[] rootIds = new int[ROOTS];
    static final Object[] locks = new Object[ROOTS];

    static Node check(Node node, int id) {
        Check.equal(id, node == null ? 0 : node.id);
        if (node == null) return null;
        Check.equal(Node.payloadLength(id), node.payload.length);
        Check.that(node.payload[0] == id && node.payload[node.payload.length - 1] == id, "the payload is intact");
        if (id % 3 == 0) Check.equal(node.hash, System.identityHashCode(node));
        return node;
    }

    static Node root(int index) {
        synchronized (locks[index]) {
            return check(roots[index], rootIds[index]);
        }
    }

    static void setRoot(int index, Node node) {
        synchronized (locks[index]) {
            roots[index] = node;
            rootIds[index] = node.id;
        }
    }

    /** Checks all that can be reached in so many steps. */
    static void checkFrom(Node node, int depth) {
        Node[] targets;
        synchronized (node) {
            targets = Arrays.copyOf(node.edges, node.edges.length + 1);
            for (int i = 0; i < node.edges.length; i++) check(targets[i], node.edgeIds[i]);
            targets[node.edges.length] = check(node.next, node.nextId);
        }
        for (Node target : targets) if (target != null && depth > 0) checkFrom(target, depth - 1);
    }

    static final class Mutator extends Thread {
        final SplittableRandom random;
        int lastId;
        Throwable failure;

        Mutator(int number) {
            random = new SplittableRandom(SEED * THREADS + number);
            lastId = number;
        }

        Node fresh() {
            return new Node(lastId += THREADS);
        }

        Node follow(Node node) {
            synchronized (node) {
                int edge = random.nextInt(node.edges.length + 2);
                if (edge < node.edges.length) return check(node.edges[edge], node.edgeIds[edge]);
                if (edge == node.edges.length) return check(node.next, node.nextId);
                Node referent = node.weak == null ? null : node.weak.get();
                return referent == null ? null : check(referent, node.weakId);
            }
        }

        Node pick() {
            Node node = root(random.nextInt(ROOTS));
            for (Node next; random.nextInt(4) != 0 && (next = follow(node)) != null;) node = next;
            return node;
        }

        void link(Node from, Node to) {
            int id = to == null ? 0 : to.id;
            synchronized (from) {
                int edge = random.nextInt(from.edges.length + 2);
                if (edge < from.edges.length) {
                    from.edges[edge] = to;
                    from.edgeIds[edge] = id;
                } else if (edge == from.edges.length) {
                    from.next = to;
                    from.nextId = id;
                } else {
                    from.weak = new WeakReference<>(to);
                    from.weakId = id;
                }
            }
        }

        void shift(Node node) {
            synchronized (node) {
                if (node.edges.length < 2) return;
                System.arraycopy(node.edges, 0, node.edges, 1, node.edges.length - 1);
                System.arraycopy(node.edgeIds, 0, node.edgeIds, 1, node.edges.length - 1);
            }
        }

        /** A referent that is strongly held must outlast any collection. */
        void holdWeakly() {
            Node node = fresh();
            WeakReference<Node> weak = new WeakReference<>(node);
            synchronized (node) {
                Garbage.sink = new byte[5000];
            }
            Check.that(weak.get() == node, "a live referent is kept");
        }

        void step() {
            switch (random.nextInt(10)) {
                case 0, 1 -> setRoot(random.nextInt(ROOTS), fresh());
                case 2, 3, 4 -> link(pick(), fresh());
                case 5 -> link(pick(), pick());
                case 6 -> link(pick(), null);
                case 7 -> shift(pick());
                default -> holdWeakly();
            }
            Garbage.sink = new byte[random.nextInt(6000)];
            if (random.nextInt(5000) == 0) System.gc();
        }

        @Override public void run() {
            try {
                for (int i = 0; i < STEPS; i++) step();
            } catch (RuntimeException | Error e) {
                failure = e;
            }
        }
    }

    public static void main(String[] args) throws Throwable {
        Arrays.setAll(locks, i -> new Object());
        Mutator[] mutators = new Mutator[THREADS];
        Arrays.setAll(mutators, Mutator::new);
        for (int i = 0; i < ROOTS; i++) setRoot(i, mutators[i % THREADS].fresh());
        for (Mutator mutator : mutators) mutator.start();
        for (Mutator mutator : mutators) mutator.join();
        for (Mutator mutator : mutators) if (mutator.failure != null) throw mutator.failure;
        for (int i = 0; i < ROOTS; i++) checkFrom(root(i), 4);
        Check.that(Garbage.collections() >= 2000, "there were thousands of collections");
    }
}
