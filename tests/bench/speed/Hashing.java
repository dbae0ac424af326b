/** Hash functions written in Java, and what is built on them: tables, a Bloom filter and a chunker. */
public class Hashing {
    static int murmur(byte[] data, int from, int length, int hash) {
        for (int i = from; i + 4 <= from + length; i += 4) {
            int word = data[i] & 0xff | (data[i + 1] & 0xff) << 8 | (data[i + 2] & 0xff) << 16 | data[i + 3] << 24;
            hash ^= Integer.rotateLeft(word * 0xcc9e2d51, 15) * 0x1b873593;
            hash = (hash << 13 | hash >>> 19) * 5 + 0xe6546b64;
        }
        hash = (hash ^ hash >>> 16) * 0x85ebca6b;
        return hash ^ hash >>> 13;
    }

    static long fnv(byte[] data) {
        long hash = 0xcbf29ce484222325L;
        for (byte value : data) hash = (hash ^ value & 0xff) * 0x100000001b3L;
        return hash;
    }

    static int crc(byte[] data) {
        int[] table = new int[256];
        for (int i = 0; i < table.length; i++) {
            int entry = i;
            for (int bit = 0; bit < 8; bit++) entry = (entry & 1) != 0 ? entry >>> 1 ^ 0x82f63b78 : entry >>> 1;
            table[i] = entry;
        }
        int crc = -1;
        for (int i = 0; i < data.length; i++) crc = table[(crc ^ data[i]) & 0xff] ^ crc >>> 8;
        return ~crc;
    }

    /** Cuts where a rolling hash of the last 16 bytes says so, as backup programs do. */
    static int chunks(byte[] data) {
        final int modulus = 1_000_003;
        int hash = 0, weight = 1, count = 0;
        for (int i = 0; i < 16; i++) weight = weight * 257 % modulus;
        for (int i = 0; i < data.length; i++) {
            hash = hash * 257 + (data[i] & 0xff);
            if (i >= 16) hash += (modulus - weight) * (data[i - 16] & 0xff);
            hash %= modulus;
            if (hash % 512 == 0) count++;
        }
        return count;
    }

    static final class Counts {
        private long[] keys = new long[16];
        private int[] counts = new int[16];
        private int size;

        private int slotOf(long key) {
            int mask = keys.length - 1, slot = (int) (key * 0x9e3779b97f4a7c15L >>> 40) & mask;
            while (counts[slot] != 0 && keys[slot] != key) slot = slot + 1 & mask;
            return slot;
        }

        void add(long key, int count) {
            int slot = slotOf(key);
            if (counts[slot] == 0) size++;
            keys[slot] = key;
            counts[slot] += count;
            if (size * 4 > keys.length * 3) grow();
        }

        private void grow() {
            long[] oldKeys = keys;
            int[] oldCounts = counts;
            keys = new long[oldKeys.length * 2];
            counts = new int[keys.length];
            size = 0;
            for (int i = 0; i < oldKeys.length; i++) if (oldCounts[i] != 0) add(oldKeys[i], oldCounts[i]);
        }
    }

    static final class BloomFilter {
        private final long[] words = new long[1 << 13];

        /** Whether it may have been there already. */
        boolean add(int first, int second) {
            boolean seen = true;
            for (int i = 0; i < 4; i++) {
                int bit = (first + i * second & Integer.MAX_VALUE) % (words.length * 64);
                seen &= (words[bit >> 6] & 1L << bit) != 0;
                words[bit >> 6] |= 1L << bit;
            }
            return seen;
        }
    }

    public static void main(String[] args) {
        byte[] data = new byte[1 << 20];
        for (int i = 0, state = 1; i < data.length; i++) {
            state = state * 69069 + 1;
            data[i] = (byte) ("ACGT".charAt(state >>> 30));
        }
        long sums = 0;
        for (int round = 0; round < 2; round++) sums += murmur(data, round, data.length - 4, round) + fnv(data) + crc(data);
        System.out.println("sums " + sums + ", chunks " + chunks(data));

        Counts counts = new Counts();
        long window = 0;
        for (int i = 0; i < 600_000; i++) {
            window = (window << 2 | data[i] >> 1 & 3) & 0xffff;
            counts.add(window, 1);
        }
        BloomFilter filter = new BloomFilter();
        int repeats = 0;
        for (int i = 0; i < 100_000; i++) if (filter.add(murmur(data, i, 8, 1), murmur(data, i, 8, 2))) repeats++;
        System.out.println("distinct " + counts.size + ", repeats " + repeats);
    }
}
