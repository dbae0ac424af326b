// flags: -Xmx16m
import java.lang.ref.WeakReference;

/** An interned string keeps its identity while it lives, and the pool does not keep it alive. */
public class WeakStringPool {
    static String text(int number) {
        return (number % 2 == 0 ? "\u20ac" : "\u00e9").repeat(400).concat(Integer.toString(number));
    }

    public static void main(String[] args) {
        String[] kept = new String[500];
        for (int i = 0; i < kept.length * 101; i++) {
            String interned = text(i).intern();
            if (i % 101 == 0) kept[i / 101] = interned;
        }
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < kept.length; i++) Check.that(text(i * 101).intern() == kept[i], "it is still the one");
            System.gc();
        }
        WeakReference<String> unused = new WeakReference<>(text(-1).intern());
        System.gc();
        Check.equal(null, unused.get());
        Check.that(new String("caf\u00e9\0").intern() == "caf\u00e9\0", "a Latin-1 literal is in the pool");
        Check.that(new String("\u20ac\ud83d").intern() == "\u20ac\ud83d", "so is one of two-byte units");
        Check.that("\u0101".intern() != "\1\1".intern(), "the same bytes in another coding are another string");
    }
}
