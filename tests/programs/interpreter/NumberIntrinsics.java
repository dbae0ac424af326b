// javac: --add-exports=java.base/sun.security.util.math=ALL-UNNAMED
// flags: --add-exports=java.base/sun.security.util.math=ALL-UNNAMED --add-opens=java.base/sun.security.util.math.intpoly=ALL-UNNAMED
import java.lang.reflect.Constructor;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import sun.security.util.math.IntegerFieldModuloP;
import sun.security.util.math.MutableIntegerModuloP;

/** BigInteger against residues and identities, and the curves' fields against BigInteger, on seeded input. */
public class NumberIntrinsics {
    static final Random RANDOM = new Random(4);
    static final long PRIME = 2_147_483_629;

    /** Runs of ones and zeros make long carries. */
    static BigInteger number(int mostBytes) {
        byte[] bytes = new byte[1 + RANDOM.nextInt(mostBytes)];
        RANDOM.nextBytes(bytes);
        int style = RANDOM.nextInt(4);
        for (int i = 0; style < 2 && i < bytes.length; i++) if (RANDOM.nextInt(12) > 0) bytes[i] = (byte) -style;
        bytes[0] |= 1;
        return new BigInteger(1, bytes);
    }

    static long residue(BigInteger number) {
        long residue = number.signum() < 0 ? PRIME - 1 : 0;
        for (byte digit : number.toByteArray()) residue = (residue * 256 + (digit & 0xff)) % PRIME;
        return residue;
    }

    static void arithmetic(int mostBytes) {
        BigInteger x = number(mostBytes), y = number(RANDOM.nextBoolean() ? 4 : mostBytes);
        Check.equal((residue(x) + residue(y)) % PRIME, residue(x.add(y)));
        Check.equal(Math.floorMod(residue(x) - residue(y), PRIME), residue(x.subtract(y)));
        Check.equal(residue(x) * residue(y) % PRIME, residue(x.multiply(y)));
        Check.equal(x.multiply(y).negate(), x.multiply(y.negate()));
        Check.equal(residue(x) * residue(x) % PRIME, residue(x.multiply(x)));
        BigInteger[] parts = x.divideAndRemainder(y);
        Check.equal(residue(x), (residue(parts[0]) * residue(y) + residue(parts[1])) % PRIME);
        Check.that(parts[1].compareTo(y) < 0 && parts[0].equals(new BigInteger(parts[0].toByteArray())), "normal parts");
        int bits = RANDOM.nextInt(32);
        Check.equal((residue(x) << bits) % PRIME, residue(x.shiftLeft(bits)));
        Check.equal(x, x.shiftLeft(bits + 40).shiftRight(bits).shiftRight(40));
        long ofDigits = 0;
        for (char digit : x.toString().toCharArray()) ofDigits = (ofDigits * 10 + digit - '0') % PRIME;
        Check.equal(residue(x), ofDigits);
        Check.equal(x, new BigInteger(x.toString()));
    }

    static void divisorsAndPowers() {
        BigInteger common = number(20).shiftLeft(RANDOM.nextInt(140));
        BigInteger x = number(40).multiply(common), y = number(40).multiply(common), euclid = x;
        for (BigInteger rest = y; rest.signum() > 0; ) rest = euclid.mod(euclid = rest);
        Check.equal(euclid, x.gcd(y));
        Check.equal(x, x.gcd(x));

        BigInteger modulus = number(140).setBit(0).setBit(1), exponent = number(3), power = BigInteger.ONE;
        for (int bit = exponent.bitLength() - 1; bit >= 0; bit--) {
            power = power.multiply(power).multiply(exponent.testBit(bit) ? x : BigInteger.ONE).mod(modulus);
        }
        Check.equal(power, x.modPow(exponent, modulus));
    }

    static BigInteger element(BigInteger prime) {
        BigInteger any = number(prime.bitLength() / 8 + 1).mod(prime);
        return RANDOM.nextBoolean() ? any : prime.subtract(BigInteger.ONE).subtract(any);
    }

    /** A field in Montgomery's form holds each number times a constant, which is what it makes of 1. */
    static BigInteger held(IntegerFieldModuloP field, BigInteger number) {
        return number.multiply(field.getElement(BigInteger.ONE).asBigInteger()).mod(field.getSize());
    }

    /** Each result is an operand of the next round, so its limbs must be fit for that. */
    static void field(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        IntegerFieldModuloP field = (IntegerFieldModuloP) constructor.newInstance();
        BigInteger prime = field.getSize(), expected = element(prime);
        MutableIntegerModuloP x = field.getElement(expected).mutable();
        for (int round = 0; round < 300; round++) {
            BigInteger number = element(prime);
            MutableIntegerModuloP y = field.getElement(number).mutable();
            int bit = RANDOM.nextInt(2);
            switch (RANDOM.nextInt(6)) {
                case 0 -> {
                    x.setSum(y).setSquare();
                    expected = expected.add(number).pow(2);
                }
                case 1 -> {
                    x.setDifference(y).setProduct(y.setSum(y));
                    expected = expected.subtract(number).multiply(number.shiftLeft(1));
                }
                case 2 -> {
                    x.setProduct(field.getSmallValue(3));
                    expected = expected.multiply(BigInteger.valueOf(3));
                }
                case 3 -> {
                    x.conditionalSet(y, bit);
                    expected = bit == 1 ? number : expected;
                }
                case 4 -> {
                    x.conditionalSwapWith(y, bit);
                    Check.equal(held(field, bit == 1 ? expected : number), y.asBigInteger());
                    expected = bit == 1 ? number : expected;
                }
                default -> {
                    x.setProduct(y);
                    expected = expected.multiply(number);
                }
            }
            expected = expected.mod(prime);
            Check.equal(held(field, expected), x.asBigInteger());
            byte[] bytes = x.asByteArray((prime.bitLength() + 7) / 8);
            for (int i = 0; i < bytes.length; i += 7) Check.equal(held(field, expected).shiftRight(8 * i).byteValue(), bytes[i]);
        }
    }

    /** Math is within one ulp even next to a multiple of pi/2, where the angle must be reduced most exactly. */
    static void hardAngles() {
        double closest = Math.scalb(6381956970095103.0, 797); // No double is closer to one.
        for (double x : new double[] {closest, -2 * closest, 1e22, 5e7 * Math.PI, 3e7 * Math.PI, 355, Math.PI / 2}) {
            double[][] pairs = {{StrictMath.sin(x), Math.sin(x)}, {StrictMath.cos(x), Math.cos(x)}, {StrictMath.tan(x), Math.tan(x)}};
            for (double[] pair : pairs) Check.that(Math.abs(pair[0] - pair[1]) <= Math.ulp(pair[0]), x + " gives " + pair[1]);
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        hardAngles();
        for (int i = 1; i < 20_000; i++) Check.equal(Math.sqrt(i / 7.0), Math.pow(i / 7.0, 0.5));
        for (int round = 0; round < 300; round++) {
            arithmetic(round % 50 == 0 ? 3000 : 90);
            if (round % 3 == 0) divisorsAndPowers();
        }
        for (int words : new int[] {216, 217, 2559, 2560, 2561}) { // The ends of the range of the long squares.
            BigInteger least = BigInteger.ONE.shiftLeft(32 * words - 32), most = least.shiftLeft(32).subtract(BigInteger.ONE);
            for (BigInteger x : List.of(least, most.negate(), least.add(number(4 * words - 4)))) {
                Check.equal(x.multiply(x.add(BigInteger.ONE)).subtract(x), x.multiply(x));
            }
        }
        String prefix = "sun.security.util.math.intpoly.";
        for (String name : List.of("P256", "P384", "P521", "25519", "448")) field(Class.forName(prefix + "IntegerPolynomial" + name));
        if (Runtime.version().feature() >= 25) field(Class.forName(prefix + "MontgomeryIntegerPolynomialP256"));
    }
}
