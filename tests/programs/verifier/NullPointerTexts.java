/** The messages that say what was null. This is compiled without local variable names. */
public class NullPointerTexts {
    NullPointerTexts next;
    long count;
    static int[][] grid = new int[300][];
    static final int[] INDEXES = {1};

    static void says(String action, String cause, Check.Action failing) {
        Check.fails(NullPointerException.class, "Cannot " + action + (cause == null ? "" : " because " + cause + " is null"), failing);
    }

    static String none(StringBuilder text, Object[] objects, java.util.List<String> list) { return null; }

    void assign() { next.count = 1; }

    static int parameter(long pad, String name) { return name.length(); }

    static int overwritten(String name) {
        name = null;
        return name.length();
    }

    public static void main(String[] args) {
        NullPointerTexts one = new NullPointerTexts(), chain = null;
        for (int n = 0; n < 7; n++) {
            NullPointerTexts link = new NullPointerTexts();
            link.next = chain;
            chain = link;
        }
        NullPointerTexts seven = chain;
        String length = "invoke \"String.length()\"", load = "load from int array";
        says("assign field \"count\"", "\"this.next\"", one::assign);
        says(length, "\"<parameter2>\"", () -> parameter(0, null));
        says(length, "\"<local0>\"", () -> overwritten(""));
        says(length, "the return value of \"NullPointerTexts.none(StringBuilder, Object[], java.util.List)\"", () -> none(null, null, null).length());
        says(load, "\"NullPointerTexts.grid[200]\"", () -> grid[200][0]++);
        says(load, "\"NullPointerTexts.grid[NullPointerTexts.INDEXES[0]]\"", () -> grid[INDEXES[0]][0]++);
        says(load, "\"NullPointerTexts.grid[String.length()]\"", () -> grid["".length()][0]++);
        says(load, "\"NullPointerTexts.grid[...]\"", () -> grid[INDEXES[0] + 1][0]++);
        says("read field \"count\"", "\"next.next.next.next.next\"", () -> seven.next.next.next.next.next.next.next.count++);
        says("read field \"count\"", null, () -> (one.count == 0 ? one.next : one).count++);
        says(load, "\"<array>[0]\"", () -> (one.count == 0 ? grid : null)[0][0]++);
        says("throw exception", "\"null\"", () -> { throw null; });
        says("store to byte/boolean array", "\"<local0>\"", () -> { boolean[] flags = null; flags[0] = true; });
        says("read the array length", "\"<local0>[0]\"", () -> { int[][] rows = {null}; Check.equal(0, rows[0].length); });
        says("enter synchronized block", "\"<parameter1>.next\"", () -> { synchronized (one.next) { one.count++; } });
        Check.fails(NullPointerException.class, null, () -> { throw new NullPointerException(); });
    }
}
