import static java.lang.Double.NaN;

/** The corners of arithmetic, conversion and comparison, in cold code and then in hot. */
public class Arithmetic {
    // Fields, so that javac folds nothing.
    static int zero, one = 1, minusOne = -1, minInt = Integer.MIN_VALUE, maxInt = Integer.MAX_VALUE;
    static long minLong = Long.MIN_VALUE, maxLong = Long.MAX_VALUE;
    static double nan = NaN, huge = 1e300, half = 0.5;
    static float floatNan = Float.NaN;

    static void integers() {
        Check.equal(minInt, maxInt + one);
        Check.equal(minInt, -minInt);
        Check.equal(minInt, minInt / minusOne);
        Check.equal(0, minInt % minusOne);
        Check.equal(minLong, minLong / minusOne);
        Check.equal(0, minLong % -1L);
        Check.equal(-2, -7 * one / 3);
        Check.equal(-1, -7 * one % 3);
        Check.equal(1, maxLong * maxLong);
        Check.equal(2, one << 33);
        Check.equal(1, minInt >>> minusOne);
        Check.equal(-1, minLong >> minusOne);
        Check.equal(2, (long) one << 65);
        Check.equal(0x1234_5678_9abc_def1L, one + 0x1234_5678_9abc_def0L);
        Check.equal(-1, (byte) maxInt);
        Check.equal(65535, (char) minusOne);
        Check.equal(-1, (int) maxLong);
        Check.equal(3, Integer.rotateLeft(minInt + one, 33));
        Check.equal(minLong, Long.rotateLeft(one, minusOne));
    }

    static void reals() {
        Check.equal(0, (int) nan);
        Check.equal(0, (long) floatNan);
        Check.equal(maxInt, (int) huge);
        Check.equal(minLong, (long) -huge);
        Check.equal(minInt, (int) (double) minInt);
        Check.equal(maxLong, (long) (float) maxLong);
        Check.equal(0, (int) -half);
        Check.equal(-1.5, -5.5 % (4 * half));
        Check.equal(minLong, Double.doubleToRawLongBits(-(double) zero));
        Check.equal(0, Double.doubleToRawLongBits(Math.abs(-(double) zero)));
        Check.equal(0x7f800000, Float.floatToRawIntBits((float) huge));
        Check.equal(16777216.0, (double) (float) (16777217 * one));
    }

    /** One bit for each comparison, as a branch and as its negation. */
    static int comparisons(double x, double y) {
        return (x < y ? 1 : 0) | (x <= y ? 2 : 0) | (x > y ? 4 : 0) | (x >= y ? 8 : 0) | (x == y ? 16 : 0)
                | (!(x < y) ? 32 : 0) | (!(x <= y) ? 64 : 0) | (!(x > y) ? 128 : 0) | (!(x >= y) ? 256 : 0);
    }

    static int select(int key) {
        int dense = switch (key) { case -1 -> 1; case 0 -> 2; case 1 -> 3; default -> 4; };
        int sparse = switch (key) { case Integer.MIN_VALUE -> 10; case 0 -> 20; case Integer.MAX_VALUE -> 30; default -> 40; };
        return dense + sparse;
    }

    public static void main(String[] args) {
        for (int round = 0; round < 3000; round++) {
            integers();
            reals();
            Check.equal(1 | 2 | 128 | 256, comparisons(half, huge));
            Check.equal(2 | 8 | 16 | 32 | 128, comparisons(0.0, -0.0));
            Check.equal(32 | 64 | 128 | 256, comparisons(nan, half));
            Check.that(!(floatNan < 1) && !(floatNan > 1) && floatNan != floatNan, "NaN is unordered");
            Check.equal(14 + 22 + 34 + 41 + 44, select(minInt) + select(0) + select(maxInt) + select(-1) + select(2));
        }
        Check.fails(ArithmeticException.class, "/ by zero", () -> zero = one / zero);
        Check.fails(ArithmeticException.class, "/ by zero", () -> minLong = maxLong % zero);
    }
}
