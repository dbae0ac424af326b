import java.util.*;

/** A road network: shortest paths, a spanning tree, components and page ranks. */
public class Graphs {
    record Road(int from, int to, int length) { }

    static final class Network {
        final int size;
        final int[] first, target, length;

        Network(int size, List<Road> roads) {
            this.size = size;
            first = new int[size + 1];
            target = new int[roads.size()];
            length = new int[roads.size()];
            for (Road road : roads) first[road.from() + 1]++;
            for (int town = 0; town < size; town++) first[town + 1] += first[town];
            int[] next = first.clone();
            for (Road road : roads) {
                int at = next[road.from()]++;
                target[at] = road.to();
                length[at] = road.length();
            }
        }
    }

    static final class MinHeap {
        private long[] keys = new long[16];
        private int count;

        boolean isEmpty() {
            return count == 0;
        }

        void add(long key) {
            if (count == keys.length) keys = Arrays.copyOf(keys, count * 2);
            int at = count++;
            while (at > 0 && keys[(at - 1) / 2] > key) {
                keys[at] = keys[(at - 1) / 2];
                at = (at - 1) / 2;
            }
            keys[at] = key;
        }

        long remove() {
            long least = keys[0], last = keys[--count];
            int at = 0;
            for (int child = 1; child < count; child = 2 * at + 1) {
                if (child + 1 < count && keys[child + 1] < keys[child]) child++;
                if (keys[child] >= last) break;
                keys[at] = keys[child];
                at = child;
            }
            keys[at] = last;
            return least;
        }
    }

    static long dijkstra(Network network, int source) {
        int[] distance = new int[network.size];
        Arrays.fill(distance, Integer.MAX_VALUE);
        distance[source] = 0;
        MinHeap open = new MinHeap();
        open.add(source);
        long total = 0;
        while (!open.isEmpty()) {
            long entry = open.remove();
            int town = (int) entry, reached = (int) (entry >>> 32);
            if (reached > distance[town]) continue;
            total += reached;
            for (int road = network.first[town]; road < network.first[town + 1]; road++) {
                int next = network.target[road], through = reached + network.length[road];
                if (through < distance[next]) {
                    distance[next] = through;
                    open.add((long) through << 32 | next);
                }
            }
        }
        return total;
    }

    static int farthest(Network network, int source) {
        int[] hops = new int[network.size], queue = new int[network.size];
        int head = 0, tail = 0;
        hops[source] = 1;
        queue[tail++] = source;
        while (head < tail) {
            int town = queue[head++];
            for (int road = network.first[town]; road < network.first[town + 1]; road++) {
                int next = network.target[road];
                if (hops[next] == 0) {
                    hops[next] = hops[town] + 1;
                    queue[tail++] = next;
                }
            }
        }
        return hops[queue[tail - 1]];
    }

    static int root(int[] parent, int town) {
        while (parent[town] != town) town = parent[town] = parent[parent[town]];
        return town;
    }

    static long spanningTree(int size, List<Road> roads) {
        List<Road> sorted = new ArrayList<>(roads);
        sorted.sort(Comparator.comparingInt(Road::length));
        int[] parent = new int[size];
        for (int town = 0; town < size; town++) parent[town] = town;
        long total = 0;
        for (Road road : sorted) {
            int from = root(parent, road.from()), to = root(parent, road.to());
            if (from != to) {
                parent[from] = to;
                total += road.length();
            }
        }
        return total;
    }

    static float highestRank(Network network, int rounds) {
        float[] rank = new float[network.size];
        Arrays.fill(rank, 1f);
        for (int round = 0; round < rounds; round++) {
            float[] next = new float[network.size];
            for (int town = 0; town < network.size; town++) {
                int begin = network.first[town], end = network.first[town + 1];
                float share = 0.85f * rank[town] / (end - begin);
                for (int road = begin; road < end; road++) next[network.target[road]] += share;
                next[town] += 0.15f;
            }
            rank = next;
        }
        float highest = 0;
        for (float value : rank) if (value > highest) highest = value;
        return highest;
    }

    public static void main(String[] args) {
        int size = 4000;
        SplittableRandom random = new SplittableRandom(1);
        List<Road> roads = new ArrayList<>();
        for (int town = 0; town < size; town++) {
            for (int exits = random.nextInt(2, 7); exits > 0; exits--) {
                roads.add(new Road(town, (town + random.nextInt(1, 300)) % size, random.nextInt(1, 1000)));
            }
        }
        Network network = new Network(size, roads);
        long distances = 0, hops = 0;
        for (int source = 0; source < 50; source++) distances += dijkstra(network, source * 71);
        for (int source = 0; source < 200; source++) hops += farthest(network, source * 13);
        System.out.println("distances " + distances + ", hops " + hops);
        System.out.println("tree " + spanningTree(size, roads) + ", rank " + highestRank(network, 200));
    }
}
