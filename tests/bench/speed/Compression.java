import java.util.*;

/** A compressor and its inverse: LZ77 matching over hash chains, then Huffman codes through a bit stream. */
public class Compression {
    static final int WINDOW = 4096, SHORTEST = 3, LONGEST = 66, SYMBOLS = 256 + LONGEST + 1;

    static final class Bits {
        private byte[] bytes = new byte[1024];
        private int size, position, pending, pendingCount;

        void write(int value, int count) {
            pending = pending << count | value;
            for (pendingCount += count; pendingCount >= 8; pendingCount -= 8) {
                if (size == bytes.length) bytes = Arrays.copyOf(bytes, size * 2);
                bytes[size++] = (byte) (pending >> pendingCount - 8);
            }
        }

        int readBit() {
            int bit = bytes[position >> 3] >> 7 - (position & 7) & 1;
            position++;
            return bit;
        }

        int read(int count) {
            int value = 0;
            while (count-- > 0) value = value << 1 | readBit();
            return value;
        }
    }

    record Node(int weight, int symbol, Node zero, Node one) {
        void assign(int code, int length, int[] codes, int[] lengths) {
            if (zero == null) {
                codes[symbol] = code;
                lengths[symbol] = length;
            } else {
                zero.assign(code << 1, length + 1, codes, lengths);
                one.assign(code << 1 | 1, length + 1, codes, lengths);
            }
        }
    }

    /** Each token is a byte, or 256 plus a length with the distance in the upper half. */
    static int[] tokens(byte[] data) {
        int[] tokens = new int[data.length], latest = new int[1 << 12], earlier = new int[WINDOW];
        Arrays.fill(latest, -WINDOW);
        int count = 0;
        for (int at = 0, covered = 0; at < data.length; at++) {
            int hash = at + 2 < data.length ? (data[at] << 8 ^ data[at + 1] << 4 ^ data[at + 2]) & 0xfff : 0;
            if (at == covered) {
                int best = 0, distance = 0, limit = Math.min(LONGEST, data.length - at);
                for (int from = latest[hash], tries = 16; at - from < WINDOW && tries > 0; tries--) {
                    int length = 0;
                    while (length < limit && data[from + length] == data[at + length]) length++;
                    if (length > best) {
                        best = length;
                        distance = at - from;
                    }
                    from = earlier[from % WINDOW];
                }
                tokens[count++] = best < SHORTEST ? data[at] & 0xff : distance << 16 | 256 + best;
                covered += best < SHORTEST ? 1 : best;
            }
            earlier[at % WINDOW] = latest[hash];
            latest[hash] = at;
        }
        return Arrays.copyOf(tokens, count);
    }

    static Node treeFor(int[] tokens) {
        int[] weights = new int[SYMBOLS];
        for (int token : tokens) weights[(char) token]++;
        PriorityQueue<Node> trees = new PriorityQueue<>(Comparator.comparingInt(Node::weight));
        for (int symbol = 0; symbol < SYMBOLS; symbol++) trees.add(new Node(weights[symbol] + 1, symbol, null, null));
        while (trees.size() > 1) {
            Node zero = trees.remove(), one = trees.remove();
            trees.add(new Node(zero.weight() + one.weight(), -1, zero, one));
        }
        return trees.remove();
    }

    static Bits encode(int[] tokens, Node tree) {
        int[] codes = new int[SYMBOLS], lengths = new int[SYMBOLS];
        tree.assign(0, 0, codes, lengths);
        Bits bits = new Bits();
        for (int token : tokens) {
            bits.write(codes[token & 0xffff], lengths[token & 0xffff]);
            if (token > 0xff) bits.write(token >>> 16, 12);
        }
        bits.write(0, 7);
        return bits;
    }

    static byte[] decode(Bits bits, Node tree, int size) {
        byte[] data = new byte[size];
        for (int at = 0; at < size; ) {
            Node node = tree;
            while (node.zero() != null) node = bits.readBit() == 0 ? node.zero() : node.one();
            if (node.symbol() < 256) {
                data[at++] = (byte) node.symbol();
            } else {
                int from = at - bits.read(12);
                for (int length = node.symbol() - 256; length > 0; length--) data[at++] = data[from++];
            }
        }
        return data;
    }

    public static void main(String[] args) {
        Random random = new Random(4);
        String[] words = new String[600];
        Arrays.setAll(words, i -> Long.toString(random.nextLong() >>> 20 + random.nextInt(35), 36));
        StringBuilder text = new StringBuilder();
        while (text.length() < 100_000) text.append(words[random.nextInt(1 + random.nextInt(words.length))]).append(' ');
        for (int round = 0; round < 7; round++) {
            byte[] data = text.substring(round * 100).getBytes();
            int[] tokens = tokens(data);
            Node tree = treeFor(tokens);
            Bits bits = encode(tokens, tree);
            System.out.println(bits.size + " " + Arrays.equals(data, decode(bits, tree, data.length)));
        }
    }
}
