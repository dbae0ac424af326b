// flags: -Xmx32m
// stress: 50000
import java.util.SplittableRandom;

/** A live set of 85% of the heap keeps being replaced, while garbage flows through. */
public class MostlyLive {
    static final int BLOCK_BYTES = 1024;

    static long[] block(long mark) {
        long[] block = new long[(BLOCK_BYTES - 16) / Long.BYTES];
        block[0] = block[block.length - 1] = mark;
        return block;
    }

    public static void main(String[] args) {
        long[][] table = new long[(32 << 20) / 100 * 85 / BLOCK_BYTES][];
        for (int i = 0; i < table.length; i++) table[i] = block(i);
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 60; round++) {
            for (int i = 0; i < 300; i++) {
                int index = random.nextInt(table.length);
                table[index] = block(index);
            }
            Garbage.make(1);
        }
        for (int i = 0; i < table.length; i++) Check.equal(2L * i, table[i][0] + table[i][table[i].length - 1]);
    }
}
