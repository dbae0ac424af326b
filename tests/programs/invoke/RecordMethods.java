import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The equals, hashCode and toString that a record gets. */
public class RecordMethods {
    record Empty() { }
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, int[] array) { }
    record Real(float f, double d) { }
    record Pair<T>(T first, T größe) { }

    static final List<String> compared = new ArrayList<>();

    record Spy(String name) {
        @Override public boolean equals(Object other) { return compared.add(name); }
        @Override public int hashCode() { throw new IllegalStateException(); }
        @Override public String toString() { return null; }
    }

    static All all(long j, String text) { return new All(true, (byte) -1, 'ω', (short) -2, 3, j, 0.5f, -0.25, text, null); }

    public static void main(String[] args) {
        Check.equal("Empty[]", new Empty().toString());
        Check.equal(0, new Empty().hashCode());
        Check.equal(new Empty(), new Empty());

        All all = all(1L << 40, "t");
        Check.equal("All[z=true, b=-1, c=ω, s=-2, i=3, j=1099511627776, f=0.5, d=-0.25, text=t, array=null]", all.toString());
        int hash = 0;
        for (Object part : Arrays.asList(true, (byte) -1, 'ω', (short) -2, 3, 1L << 40, 0.5f, -0.25, "t", 0))
            hash = 31 * hash + part.hashCode();
        Check.equal(hash, all.hashCode());
        Check.equal(all, all(1L << 40, new String("t")));
        for (Object other : Arrays.asList(null, "t", all(0, "t"), all(1L << 40, null)))
            Check.that(!all.equals(other), "differs from " + other);

        Check.equal(new Real(Float.NaN, Double.NaN), new Real(Float.NaN, Double.NaN));
        Check.that(!new Real(0, 0).equals(new Real(-0f, 0)) && !new Real(0, 0).equals(new Real(0, -0.0)), "signed zeros");

        Pair<Spy> spies = new Pair<>(new Spy("first"), new Spy("second"));
        Check.that(spies.equals(new Pair<>(1, 2)), "the components decide");
        Check.equal(List.of("second", "first"), compared);
        Check.equal("Pair[first=null, größe=null]", spies.toString());
        Check.equal(List.of("RecordMethods$Spy.hashCode", "Objects.hashCode", "RecordMethods$Pair.hashCode"),
                Traces.of(Check.fails(IllegalStateException.class, () -> spies.hashCode())));
    }
}
