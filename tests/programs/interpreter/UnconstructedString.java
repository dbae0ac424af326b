// flags: -Xint
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.concurrent.ConcurrentHashMap;
import sun.misc.Unsafe;

/** A String or a builder whose constructor has not run has no array. Whatever needs the array throws. */
public class UnconstructedString {
    static <T> T unconstructed(Class<T> cls) throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        return cls.cast(((Unsafe) field.get(null)).allocateInstance(cls));
    }

    static void allThrow(Check.Action... actions) {
        for (int i = 0; i < actions.length; i++) {
            try {
                Check.fails(NullPointerException.class, actions[i]);
            } catch (AssertionError e) {
                throw new AssertionError("action " + i, e);
            }
        }
    }

    static void asReceiver(String s) {
        allThrow(s::length, () -> s.charAt(0), s::hashCode, () -> s.equals("a"), () -> s.compareTo("a"),
                () -> s.startsWith("a"), () -> s.startsWith("a", 0), () -> s.endsWith("a"),
                () -> s.regionMatches(0, "a", 0, 1), () -> s.indexOf('a'), () -> s.indexOf('a', 0),
                () -> s.lastIndexOf('a', 0), () -> s.indexOf("a"), () -> s.indexOf("a", 0), () -> s.substring(0, 0),
                s::trim, () -> s.concat("a"), () -> s.replace('a', 'b'), () -> s.replace("ab", "c"), s::toCharArray,
                () -> s.getChars(0, 0, new char[1], 0), () -> s.split(","), () -> s.toLowerCase(Locale.ROOT),
                () -> s.toUpperCase(Locale.ROOT));
        Check.that(s.equals(s) && !s.equals(null) && s.replace('a', 'a') == s, "these need no array");
    }

    static void asArgument(String s) {
        allThrow(() -> "a".equals(s), () -> "a".compareTo(s), () -> "a".startsWith(s), () -> "a".endsWith(s),
                () -> "a".regionMatches(0, s, 0, 0), () -> "a".indexOf(s), () -> "a".concat(s),
                () -> "ab".replace(s, "c"), () -> "ab".replace("ab", s), () -> "a".split(s),
                () -> String.join(s, "a", "b"), () -> String.join(",", "a", s), () -> Integer.parseInt(s),
                () -> Long.parseLong(s), () -> Double.parseDouble(s), () -> new StringBuilder().append(s),
                () -> new StringBuilder().append(s, 0, 0), () -> new StringTokenizer("a", s).nextToken(),
                () -> Check.that(("<" + s + ">").isEmpty(), "joined"));
        for (Map<String, Integer> map : List.of(new HashMap<>(Map.of("", 1)), new ConcurrentHashMap<>(Map.of("", 1))))
            allThrow(() -> map.get(s));
    }

    static void asBuilder(StringBuilder b) {
        allThrow(() -> b.append("a"), () -> b.append('a'), () -> b.append(1), () -> b.append(1L),
                () -> b.append(new char[1], 0, 1), () -> b.append("a", 0, 1));
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        for (int linked = 0; linked < 2; linked++) {
            asReceiver(unconstructed(String.class));
            asArgument(unconstructed(String.class));
            asBuilder(unconstructed(StringBuilder.class));
        }
    }
}
