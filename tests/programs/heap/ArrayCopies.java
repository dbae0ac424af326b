// flags: -Xmx32m -Xmn1m
import java.util.Arrays;

/** System.arraycopy and clone: their messages, and the barrier when the destination is old. */
public class ArrayCopies {
    static void mismatch(String message, Object from, Object to) {
        Check.fails(ArrayStoreException.class, "arraycopy: " + message, () -> System.arraycopy(from, 0, to, 0, 1));
    }

    static void outside(String message, Object array, int from, int to, int count) {
        Check.fails(ArrayIndexOutOfBoundsException.class, "arraycopy: " + message,
                () -> System.arraycopy(array, from, array, to, count));
    }

    static void messages() {
        Check.fails(NullPointerException.class, () -> System.arraycopy(null, 0, "", 0, 0));
        mismatch("source type java.lang.String is not an array", "", new int[1]);
        mismatch("destination type java.lang.String is not an array", new int[1], "");
        mismatch("type mismatch: can not copy int[] into long[]", new int[1], new long[1]);
        mismatch("type mismatch: can not copy int[] into object array[]", new int[1], new int[1][]);
        mismatch("type mismatch: can not copy object array[] into int[]", new String[1], new int[1]);
        mismatch("type mismatch: can not copy java.lang.Integer[] into java.lang.String[]", new Integer[] {1},
                new String[1]);
        mismatch("element type mismatch: can not cast one of the elements of java.lang.Object[] to the type of the "
                + "destination array, [I", new Object[] {1}, new int[1][]);
        outside("source index -1 out of bounds for int[3]", new int[3], -1, 0, 0);
        outside("destination index -2 out of bounds for object array[3]", new String[3], 0, -2, 0);
        outside("length -3 is negative", new int[3], 0, 0, -3);
        outside("last source index 4 out of bounds for byte[3]", new byte[3], 2, 0, 2);
        outside("last destination index 2147483649 out of bounds for int[3]", new int[3], 0, Integer.MAX_VALUE, 2);
    }

    static void contents() {
        String[] partial = new String[3];
        Check.fails(ArrayStoreException.class, () -> System.arraycopy(new Object[] {"a", 1, "c"}, 0, partial, 0, 3));
        Check.equal(new String[] {"a", null, null}, partial);
        long[] overlapping = {1, 2, 3, 4};
        System.arraycopy(overlapping, 0, overlapping, 1, 3);
        Check.equal(new long[] {1, 1, 2, 3}, overlapping);
    }

    /** Arrays larger than the young generation are old from the start. */
    static void barriers() {
        Object[] original = new Object[400_000], copied = new Object[original.length + 3];
        for (int i = 0; i < original.length; i += 127) original[i] = new int[] {i};
        Object[] cloned = original.clone();
        System.arraycopy(original, 0, copied, 3, original.length);
        Arrays.fill(original, null);
        Garbage.make(4);
        for (int i = 0; i < original.length; i += 127) {
            Check.equal(i, ((int[]) cloned[i])[0]);
            Check.that(cloned[i] == copied[i + 3], "both copies hold the same object");
        }
    }

    public static void main(String[] args) {
        messages();
        contents();
        barriers();
    }
}
