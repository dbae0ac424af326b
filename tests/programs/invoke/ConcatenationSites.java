import java.util.List;
import java.util.Random;

/** String concatenation, against StringBuilder. */
public class ConcatenationSites {
    record Text(String value) {
        @Override public String toString() { return value; }
    }

    static class Broken {
        @Override public String toString() { throw new IllegalStateException(); }
    }

    static void compare(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t, Object o) {
        String expected = new StringBuilder().append(z).append(b).append("é\1").append(c).append(s).append(' ').append(i)
                .append(j).append("\2\0").append(f).append(d).append(t).append(o).append('.').toString();
        Check.equal(expected, "" + z + b + "é\1" + c + s + ' ' + i + j + "\2\0" + f + d + t + o + '.');
        Check.equal(new StringBuilder("Ω").append(i).append(c).append(t).toString(), "Ω" + i + c + t);
    }

    static void literals(boolean z, float f, double d) {
        Check.that("" + z == "true" && !z + "" == "false", "a lone boolean gives the literal");
        Check.that("" + f == "NaN" && "" + d == "Infinity", "so does a number that has a name");
        Check.equal("0.25 0.125", String.join(" ", "" + (z ? 0.25f : f), "" + (z ? 0.125 : d)));
    }

    public static void main(String[] args) {
        literals(true, Float.NaN, Double.POSITIVE_INFINITY);
        String[] texts = {null, "", "plain", "façade", "Αθήνα", "\ud83d\ude00", "long".repeat(5000)};
        compare(false, Byte.MIN_VALUE, '\0', Short.MIN_VALUE, Integer.MIN_VALUE, Long.MIN_VALUE, -0f, Double.NaN, null, null);
        compare(true, Byte.MAX_VALUE, '\uffff', Short.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE, 1e9f, 1e-9, "", "");
        Random random = new Random(1);
        for (int n = 0; n < 300; n++) {
            compare(random.nextBoolean(), (byte) random.nextInt(), (char) random.nextInt(400), (short) random.nextInt(),
                    random.nextInt() >> n, random.nextLong() >> n, n / 4f, n / 8.0, texts[n % 7], texts[n / 7 % 7]);
        }

        String empty = texts[1], plain = texts[2];
        Check.that(plain + empty != plain && (plain + empty).equals(plain), "the result is a new string");
        Check.equal("", empty + empty);
        Check.equal("<null>", "<" + new Text(null) + ">");
        Check.equal("ab", new Text("a") + "b");
        Check.equal("ab", "a" + new Text("b"));

        // Later compilers call String.valueOf themselves, before the site.
        Object broken = new Broken();
        List<String> frames = Traces.of(Check.fails(IllegalStateException.class, () -> ("<" + broken + ">").length()));
        Check.that(frames.equals(List.of("ConcatenationSites$Broken.toString", "StringConcatHelper.stringOf"))
                || frames.equals(List.of("ConcatenationSites$Broken.toString", "String.valueOf")), frames.toString());
    }
}
