import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.*;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The intrinsics for letters, numerals, UTF-8, Base64, lines and splitting, against plain loops on seeded input. */
public class TextIntrinsics {
    static final Random RANDOM = new Random(2);
    static final String UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", LOWER = "abcdefghijklmnopqrstuvwxyz", DIGITS = "0123456789";

    static String text(String alphabet, int longest) {
        int[] points = alphabet.codePoints().toArray(), chosen = new int[RANDOM.nextInt(longest + 1)];
        for (int i = 0; i < chosen.length; i++) chosen[i] = points[RANDOM.nextInt(points.length)];
        return new String(chosen, 0, chosen.length);
    }

    static String oneOf(String... choices) {
        return choices[RANDOM.nextInt(choices.length)];
    }

    static void characters() {
        for (char c = 0; c < 0x80; c++) {
            int upper = UPPER.indexOf(c), lower = LOWER.indexOf(c), digit = DIGITS.indexOf(c);
            boolean letter = upper >= 0 || lower >= 0, ignorable = c <= 8 || c >= 14 && c <= 27 || c == 127;
            Check.equal(List.of(letter, letter, digit >= 0, letter || digit >= 0, upper >= 0, lower >= 0),
                    List.of(Character.isLetter(c), Character.isAlphabetic(c), Character.isDigit(c),
                            Character.isLetterOrDigit(c), Character.isUpperCase(c), Character.isLowerCase((int) c)));
            boolean starts = letter || c == '$' || c == '_';
            Check.equal(List.of(" \t\n\013\f\r\034\035\036\037".indexOf(c) >= 0, starts, starts || digit >= 0 || ignorable, ignorable),
                    List.of(Character.isWhitespace(c), Character.isJavaIdentifierStart(c),
                            Character.isJavaIdentifierPart(c), Character.isIdentifierIgnorable(c)));
            Check.equal(upper >= 0 ? LOWER.charAt(upper) : c, Character.toLowerCase(c));
            Check.equal(lower >= 0 ? UPPER.charAt(lower) : c, Character.toUpperCase((int) c));
            int value = letter ? 10 + Math.max(upper, lower) : digit;
            for (int radix = -1; radix < 39; radix++) {
                Check.equal(radix >= 2 && radix <= 36 && value < radix ? value : -1, Character.digit(c, radix));
            }
        }
        Check.that(Character.isLetter('\u00e9') && !Character.isLetter(-1) && Character.isDigit('\u0663'), "beyond ASCII");
        Check.equal("\u0131\u0130", "I".toLowerCase(Locale.forLanguageTag("tr")) + "i".toUpperCase(Locale.forLanguageTag("az")));
        Check.equal("SS\u0178", "\u00df\u00ff".toUpperCase(Locale.ROOT));
        Check.fails(NullPointerException.class, () -> "a".toLowerCase(null));
    }

    static String folded(String text, boolean up) {
        char[] letters = new char[text.length()];
        for (int i = 0; i < letters.length; i++) {
            letters[i] = up ? Character.toUpperCase(text.charAt(i)) : Character.toLowerCase(text.charAt(i));
        }
        return new String(letters);
    }

    static void cases() {
        String alphabet = oneOf("aAzZ@[`{", "aA", "aA\u00e9\u00c9"), x = text(alphabet, 40), y = text(alphabet, 3);
        Check.equal(folded(x, false), x.toLowerCase(Locale.UK));
        Check.equal(folded(x, true), x.toUpperCase(Locale.ROOT));
        Check.that(!folded(x, true).equals(x) || x.toUpperCase(Locale.ROOT) == x, "an unchanged string is not copied");
        Check.equal(folded(x, false).compareTo(folded(y, false)), x.compareToIgnoreCase(y));
        int at = RANDOM.nextInt(6) - 1;
        Check.equal(folded(x, false).startsWith(folded(y, false), at), (Object) x.regionMatches(true, at, y, 0, y.length()));
    }

    static boolean hasAt(String text, int at, String part) {
        for (int i = 0; i < part.length(); i++) {
            if (at < 0 || at + i >= text.length() || text.charAt(at + i) != part.charAt(i)) return false;
        }
        return at >= 0 && at <= text.length();
    }

    static void pieces() {
        String alphabet = oneOf("ab", "a \t", "ab\u0416"), x = text(alphabet, 30), part = "a" + text(alphabet, 2), other = text("xy", 3);
        StringBuilder replaced = new StringBuilder();
        for (int at = 0; at < x.length(); at += hasAt(x, at, part) ? part.length() : 1) {
            if (hasAt(x, at, part)) replaced.append((Object) other);
            else replaced.append(x, at, at + 1);
        }
        Check.equal(replaced.toString(), x.replace(part, other));
        Check.equal(hasAt(x, 0, part), (Object) x.startsWith(part));
        Check.equal(hasAt(x, x.length() - part.length(), part), (Object) x.endsWith(part));
        int at = RANDOM.nextInt(6) - 1;
        Check.equal(hasAt(x, at, part.substring(1)), (Object) x.regionMatches(at, part, 1, part.length() - 1));
        Check.equal(x.strip(), x.trim());
        Check.equal("<" + x + other + part + other + ">", new StringJoiner(other, "<", ">").add(x).add(part).add("").toString());
        char[] chars = x.toCharArray();
        for (int i = 0; i < chars.length; i++) Check.equal(x.charAt(i), chars[i]);
        int half = chars.length / 2;
        Check.equal(x.substring(half), new String(chars, half, chars.length - half));
        Check.equal(other + x.substring(half), new StringBuilder(other).append(chars, half, chars.length - half).toString());
    }

    static void misses() {
        for (String letter : List.of("a", "\u0416")) {
            for (int length : new int[] {5, 100}) {
                String text = letter.repeat(1500), part = letter.repeat(length) + "b";
                Check.equal(-1, text.indexOf(part));
                Check.equal(1500 - length, (text + "bb").indexOf(part));
            }
        }
        Check.equal(0, "\0\0".hashCode() + "\0\0".hashCode());
        Check.fails(StringIndexOutOfBoundsException.class, () -> new String(new char[2], 1, 2));
        Check.fails(IndexOutOfBoundsException.class, () -> new StringBuilder().append("ab", 1, 3));
    }

    /** Results that do not fit a thread's allocation buffer. */
    static void longTexts() {
        String text = "ab".repeat(20_000);
        Check.equal("AB".repeat(20_000), text.toUpperCase(Locale.ROOT));
        Check.equal("axyz".repeat(20_000), text.replace("b", "xyz"));
        Check.equal("ab".repeat(40_001), String.join("ab", text, new String(text.toCharArray())));
        Check.fails(OutOfMemoryError.class, () -> text.replace("b", text.repeat(3)));
    }

    static void parses(Check.Action parse, boolean fits) throws Throwable {
        if (fits) parse.run();
        else Check.fails(NumberFormatException.class, parse);
    }

    static void numerals() throws Throwable {
        int radix = 2 + RANDOM.nextInt(35);
        BigInteger edge = BigInteger.ONE.shiftLeft(new int[] {5, 31, 63, 64}[RANDOM.nextInt(4)]);
        BigInteger magnitude = edge.add(BigInteger.valueOf(RANDOM.nextInt(5) - 2));
        String sign = oneOf("", "+", "-"), numeral = sign + magnitude.toString(radix);
        BigInteger number = sign.equals("-") ? magnitude.negate() : magnitude;
        parses(() -> Check.equal(number.longValue(), Integer.parseInt(numeral, radix)), number.bitLength() < 32);
        parses(() -> Check.equal(number.longValue(), Long.parseLong(numeral, radix)), number.bitLength() < 64);
        parses(() -> Integer.parseInt(oneOf("", "-", "+", "1a", " 1", "--1", null)), false);
        parses(() -> Double.parseDouble(oneOf("", ".", "-.", "1.2.3", "1,2")), false);

        String decimal = sign + "1" + text(DIGITS, 9) + "." + text(DIGITS, 9);
        double parsed = Double.parseDouble(decimal);
        BigDecimal error = new BigDecimal(decimal).subtract(new BigDecimal(parsed)).abs();
        Check.that(error.compareTo(new BigDecimal(Math.ulp(parsed) / 2)) <= 0, decimal);
        Check.equal(-0.0, Double.parseDouble("-0.00"));
    }

    static byte[] utf8Of(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int point : text.codePoints().toArray()) {
            int more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
            bytes.write(more == 0 ? point : 0xff80 >> more | point >> 6 * more);
            while (more-- > 0) bytes.write(0x80 | point >> 6 * more & 0x3f);
        }
        return bytes.toByteArray();
    }

    static void utf8(int longest) {
        String text = text(oneOf("a\0", "a".repeat(30) + "\u00e9", "a\u0080\u07ff\u0800\uffff\ud800\udc00\udbff\udfff"), longest);
        byte[] bytes = utf8Of(text);
        Check.equal(bytes, text.getBytes(UTF_8));
        Check.equal(ByteBuffer.wrap(bytes), UTF_8.encode(CharBuffer.wrap(text.toCharArray())));
        Check.equal(text, new String(bytes, UTF_8));
        Check.equal(text, UTF_8.decode(ByteBuffer.wrap(bytes)).toString());
        Check.equal(utf8Of(text + "?"), (text + oneOf("\ud800", "\udc00")).getBytes(UTF_8));

        String bad = oneOf("80", "c080", "c2", "e08080", "eda080", "f0808080", "f4908080", "f8888080", "e282", "bf80");
        byte[] spoilt = (new String(bytes, ISO_8859_1) + new String(HexFormat.of().parseHex(bad), ISO_8859_1)).getBytes(ISO_8859_1);
        for (String decoded : List.of(new String(spoilt, 0, spoilt.length, UTF_8), UTF_8.decode(ByteBuffer.wrap(spoilt)).toString())) {
            Check.that(decoded.startsWith(text + "\ufffd") && decoded.endsWith("\ufffd"), bad);
        }
    }

    static void base64() {
        byte[] bytes = new byte[3 * RANDOM.nextInt(30)];
        RANDOM.nextBytes(bytes);
        boolean forUrl = RANDOM.nextBoolean();
        String alphabet = UPPER + LOWER + DIGITS + (forUrl ? "-_" : "+/");
        BigInteger bits = new BigInteger(1, bytes);
        StringBuilder expected = new StringBuilder();
        for (int at = 8 * bytes.length - 6; at >= 0; at -= 6) expected.append(alphabet.charAt(bits.shiftRight(at).intValue() & 63));
        Base64.Decoder decoder = forUrl ? Base64.getUrlDecoder() : Base64.getDecoder();
        Check.equal(expected.toString(), (forUrl ? Base64.getUrlEncoder() : Base64.getEncoder()).encodeToString(bytes));
        Check.equal(bytes, decoder.decode(expected.toString()));
        Check.equal(Arrays.copyOf(bytes, bytes.length + 1), decoder.decode(expected + "AA=="));
        Check.equal(bytes, Base64.getMimeDecoder().decode(Base64.getMimeEncoder().encode(bytes)));
        Check.fails(IllegalArgumentException.class, () -> decoder.decode(expected + (forUrl ? "AA+A" : "AA-A")));
    }

    /** With one character in the buffer, no intrinsic ever sees a whole line. */
    static Reader trickle(String text) {
        return new StringReader(text) {
            @Override public int read(char[] to, int at, int count) throws IOException {
                return super.read(to, at, Math.min(count, 1));
            }
        };
    }

    static void lines() throws IOException {
        String text = text(oneOf("aaab\u00e9\r\n\n", "aa\u0416\r\n"), 60);
        Check.equal(text.lines().toList(), new BufferedReader(new StringReader(text), 1 + RANDOM.nextInt(80)).lines().toList());

        String source = text("aab==  \t\f#!\\\r\n\n\u00e9", 60);
        Properties slowly = new Properties(), fromChars = new Properties(), fromBytes = new Properties();
        slowly.load(trickle(source));
        fromChars.load(new StringReader(source));
        fromBytes.load(new ByteArrayInputStream(source.getBytes(ISO_8859_1)));
        Check.equal(slowly, fromChars);
        Check.equal(slowly, fromBytes);
    }

    static void splitting() {
        String text = text(oneOf("as, .+\\\t\013\r\034", "a ", "a,\u0416\ud83d\ude00\u0085 "), 12);
        for (String pattern : List.of(",", " ", " +", ",+", "s", "s+", "\\s", "\\s+", "\\.", "\\.+", "\\+", "\\\\", "\\\\+",
                ".", ".+", "\\w", "\\t", ",*", ", ", "", "\u0416")) {
            String[] expected = Pattern.compile(pattern).split(text), actual = text.split(pattern);
            Check.equal(List.of(expected), List.of(actual));
            for (int i = 0; i < actual.length; i++) Check.equal(expected[i] == "", actual[i] == "");
        }
        Check.that(text.split(";")[0] == text, "the string itself");
        for (String pattern : List.of("\\", "+", "++", "(")) Check.fails(PatternSyntaxException.class, () -> text.split(pattern));

        String delimiters = oneOf(" ", ", \t", "\u0416,", "\ud83d\ude00 ");
        Check.equal(Pattern.compile("[" + delimiters + "]").splitAsStream(text).filter(piece -> !piece.isEmpty()).toList(),
                Collections.list(new StringTokenizer(text, delimiters)));
    }

    public static void main(String[] args) throws Throwable {
        characters();
        misses();
        longTexts();
        for (int round = 0; round < 400; round++) {
            cases();
            pieces();
            numerals();
            utf8(round % 100 == 0 ? 9000 : 60);
            base64();
            lines();
            splitting();
        }
        BufferedReader closed = new BufferedReader(new StringReader("one\ntwo\n"));
        Check.equal("one", closed.readLine());
        closed.close();
        Check.fails(IOException.class, closed::readLine);
    }
}
