import java.util.Arrays;
import java.util.Objects;

/** What the test programs check themselves with. A failure is an AssertionError. */
final class Check {
    interface Action {
        void run() throws Throwable;
    }

    private Check() { }

    static void that(boolean condition, String what) {
        if (!condition) throw new AssertionError(what);
    }

    /** Arrays are compared by their elements. */
    static void equal(Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual)) throw mismatch(expected, actual);
    }

    /** Bytes, chars, shorts and ints come here too, so their types need not match. */
    static void equal(long expected, long actual) {
        if (expected != actual) throw mismatch(expected, actual);
    }

    /** NaN equals NaN, and 0.0 differs from -0.0. */
    static void equal(double expected, double actual) {
        if (Double.compare(expected, actual) != 0) throw mismatch(expected, actual);
    }

    static void equal(long expected, Object actual) {
        if (actual instanceof Character character) equal(expected, (long) character.charValue());
        else if (actual instanceof Long || actual instanceof Integer || actual instanceof Short || actual instanceof Byte)
            equal(expected, ((Number) actual).longValue());
        else throw mismatch(expected, actual);
    }

    /** Runs the action, which must throw exactly that class. Returns what it threw. */
    static <T extends Throwable> T fails(Class<T> expected, Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            if (thrown.getClass() == expected) return expected.cast(thrown);
            throw new AssertionError("expected " + expected.getName() + ", but got " + thrown, thrown);
        }
        throw new AssertionError("expected " + expected.getName() + ", but nothing was thrown");
    }

    /** The same, with exactly that message. */
    static <T extends Throwable> T fails(Class<T> expected, String message, Action action) {
        T thrown = fails(expected, action);
        equal(message, thrown.getMessage());
        return thrown;
    }

    private static AssertionError mismatch(Object expected, Object actual) {
        return new AssertionError("expected " + Arrays.deepToString(new Object[] {expected})
                + ", but got " + Arrays.deepToString(new Object[] {actual}));
    }
}
