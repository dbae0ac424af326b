import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;

/** Intrinsics against plain loops, on seeded input: Latin-1 and wider text, and indexes out of range. */
public class Intrinsics {
    static final Random RANDOM = new Random(1);

    static char[] text() {
        String alphabet = RANDOM.nextBoolean() ? "ab\u00e9" : "ab\u00e9\u0416";
        char[] text = new char[RANDOM.nextInt(RANDOM.nextBoolean() ? 4 : 40)];
        for (int i = 0; i < text.length; i++) text[i] = alphabet.charAt(RANDOM.nextInt(alphabet.length()));
        return text;
    }

    static boolean matches(char[] text, int at, char[] part) {
        if (at < 0 || at + part.length > text.length) return false;
        for (int i = 0; i < part.length; i++) if (text[at + i] != part[i]) return false;
        return true;
    }

    static int find(char[] text, char[] part, int from, int step) {
        for (int at = from; at >= 0 && at <= text.length; at += step) if (matches(text, at, part)) return at;
        return -1;
    }

    static int compare(char[] x, char[] y) {
        for (int i = 0; i < x.length && i < y.length; i++) if (x[i] != y[i]) return x[i] - y[i];
        return x.length - y.length;
    }

    static void strings() {
        char[] x = text(), y = text(), letter = {"a\u00e9\u0416z".charAt(RANDOM.nextInt(4))};
        String first = new String(x), second = new String(y);
        int at = RANDOM.nextInt(x.length + 4) - 2, hash = 0;
        for (char c : x) hash = hash * 31 + c;
        Check.equal(hash, first.hashCode());
        Check.equal(compare(x, y), first.compareTo(second));
        Check.equal(compare(x, y) == 0, (Object) first.equals(second));
        Check.equal(compare(x, y) == 0, (Object) Arrays.equals(x, y));
        Check.equal(Integer.signum(compare(x, y)), Integer.signum(Arrays.compare(x, y)));
        Check.equal(matches(x, at, y), (Object) first.startsWith(second, at));
        Check.equal(find(x, y, 0, 1), first.indexOf(second));
        Check.equal(find(x, letter, Math.max(at, 0), 1), first.indexOf(letter[0], at));
        Check.equal(find(x, letter, Math.min(at, x.length), -1), first.lastIndexOf(letter[0], at));
        Check.equal(-1, first.replace('b', 'a').indexOf('b'));
        Check.equal(first, new String(first.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8));
        Check.equal(second, first.concat(second).substring(x.length));
        if (at >= 0 && at < x.length) {
            Check.equal(x[at], first.charAt(at));
            Check.equal(new String(x, 0, at), first.substring(0, at)); // Equal only if in the same coder.
        } else {
            Check.fails(StringIndexOutOfBoundsException.class, () -> first.charAt(at));
        }

        long number = RANDOM.nextLong() >> RANDOM.nextInt(64);
        StringBuilder builder = new StringBuilder(0).append(first).append(letter[0]).append(number).append(second);
        String digits = BigInteger.valueOf(number).toString();
        Check.equal(String.join("", first, new String(letter), digits, second), builder.toString());
        Check.equal(number, Long.parseLong(Long.toString(number)));
    }

    static void arrays() {
        int[] numbers = RANDOM.ints(RANDOM.nextInt(20)).toArray();
        int from = RANDOM.nextInt(numbers.length + 1), to = from + RANDOM.nextInt(8);
        int[] copy = Arrays.copyOfRange(numbers, from, to);
        for (int i = from; i < to; i++) Check.equal(i < numbers.length ? numbers[i] : 0, copy[i - from]);
        long[] filled = new long[numbers.length];
        Arrays.fill(filled, from, filled.length, Long.MIN_VALUE + 1);
        for (int i = 0; i < filled.length; i++) Check.equal(i < from ? 0 : Long.MIN_VALUE + 1, filled[i]);
    }

    static void bigIntegers() {
        BigInteger x = new BigInteger(1 + RANDOM.nextInt(1500), RANDOM), y = new BigInteger(400, RANDOM).setBit(70);
        BigInteger prime = BigInteger.valueOf(1_000_000_007), product = x.multiply(y), rest = y.shiftRight(3);
        Check.equal(x.mod(prime).longValue() * y.mod(prime).longValue() % 1_000_000_007, product.mod(prime).longValue());
        Check.equal(Arrays.asList(x, rest), Arrays.asList(product.add(rest).divideAndRemainder(y)));
        Check.equal(x.add(BigInteger.ONE).multiply(x).subtract(x), x.pow(2));
        Check.equal(x.pow(5).mod(y), x.modPow(BigInteger.valueOf(5), y));
    }

    static void corners() {
        Check.equal(0, Math.round(0.49999999999999994));
        Check.equal(-2, Math.round(-2.5));
        Check.equal(Long.MAX_VALUE, Math.round(1e30));
        Check.that(Double.isNaN(Math.pow(1, Double.NaN)) && Double.isNaN(Math.pow(-1, 1 / 0.0)), "pow's NaNs");
        Check.equal(Long.MIN_VALUE, Double.doubleToRawLongBits(Math.min(0.0, -0.0)));
        Check.equal(Long.MIN_VALUE, Double.doubleToRawLongBits(Math.ceil(-0.5)));
        Check.equal("-9223372036854775808", Long.toString(Long.MIN_VALUE));
        Check.equal(34, new StringBuilder().append("seventeen letters").capacity());
        Check.equal(64, Long.numberOfLeadingZeros(0));
        Check.fails(ArrayStoreException.class, () -> Arrays.fill(new String[1], 1));
        Check.fails(NegativeArraySizeException.class, () -> Arrays.copyOf(new int[1], -1));
        Check.fails(IndexOutOfBoundsException.class, () -> java.util.Objects.checkIndex(1, 1));
    }

    public static void main(String[] args) {
        for (int round = 0; round < 2500; round++) {
            strings();
            arrays();
            if (round % 10 == 0) bigIntegers();
            if (round % 100 == 0) corners();
        }
    }
}
