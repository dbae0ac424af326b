import java.lang.reflect.Method;
import java.util.List;

/** What hot code assumes stops holding, in the middle of a loop that has inlined the code. */
public final class Speculation {
    private static final int TURNS = 6_000;
    static Object garbage;

    static class Base {
        int value() { return 1; }

        int twice() { return value() + value(); }
    }

    static final class Late extends Base {
        @Override int value() { return 100; }

        static Base make() { return new Late(); }
    }

    interface Shape { int sides(); }

    record Triangle() implements Shape { public int sides() { return 3; } }

    record Square() implements Shape { public int sides() { return 4; } }

    record Pentagon() implements Shape { public int sides() { return 5; } }

    record Polygon(int sides) implements Shape { }

    private static Base baseFor(int turn, Base usual) throws ReflectiveOperationException {
        return turn != TURNS - 2 ? usual : (Base) Class.forName("Speculation$Late").getDeclaredMethod("make").invoke(null);
    }

    /** An overriding class is loaded under a frame that has operands waiting. */
    private static void overriding() throws ReflectiveOperationException {
        Base base = new Base();
        long total = 0;
        for (int i = 0; i < TURNS; i++) total += 7L * i + base.value() + (base = baseFor(i, base)).twice();
        Check.equal(7L * TURNS * (TURNS - 1) / 2 + 3 * (TURNS - 2) + 201 + 300, total);
    }

    private static int sides(Shape shape) { return shape.sides(); }

    /** A call sees one class, then two, three and four, and at last null. */
    private static void moreReceivers() {
        List<Shape> shapes = List.of(new Triangle(), new Square(), new Pentagon(), new Polygon(6));
        for (int kinds = 1; kinds <= 4; kinds++) {
            int total = 0;
            for (int i = 0; i < TURNS; i++) total += sides(shapes.get(i % kinds));
            Check.equal(TURNS * (kinds + 5) / 2, total);
        }
        Check.equal("sides", Check.fails(NullPointerException.class, () -> sides(null)).getStackTrace()[0].getMethodName());
    }

    private static int classify(int n) {
        if (n < 0) return -1;
        try {
            return switch (n / TURNS) {
                case 0 -> 10 / (TURNS + 1 - n % 2);
                case 1 -> n % 2 == 0 ? 20 : 30;
                default -> 1 / (n - n);
            };
        } catch (ArithmeticException e) {
            return 1000;
        }
    }

    /** A case, a handler and a branch each run for the first time long after their method has become hot. */
    private static void newPaths() {
        long total = 0;
        for (int i = 0; i < 4 * TURNS; i++) total += 2 * classify(i < 3 * TURNS ? i : -i);
        Check.equal(2L * TURNS * (25 + 1000 - 1), total);
    }

    static final class Node {
        Node next;

        Node following(boolean odd) {
            if (odd) return next;
            if (next == this) throw new IllegalStateException();
            return null;
        }
    }

    /** What is known of a variable is forgotten when it gets another value, and where paths join. */
    private static void staleFacts() {
        Node first = new Node();
        first.next = new Node();
        int nulls = 0, texts = 0;
        for (int i = 0; i < TURNS; i++) {
            Node node = first;
            node = node.following(i % 2 == 1);
            if (node == null) nulls++;
            Object thing = "text";
            if (thing instanceof String && i % 3 == 0) thing = first;
            if (thing instanceof String) texts++;
        }
        Check.equal(TURNS / 2, nulls);
        Check.equal(TURNS * 2 / 3, texts);
    }

    static final class Trigger {
        int fired;

        synchronized void fire() { fired++; }

        boolean replaces(boolean never) {
            boolean result = never;
            fire();
            return result;
        }
    }

    /** A boolean that is narrowed as it returns takes the slot of a receiver, which was known not to be null. */
    private static void falseAfterReceiver(boolean never) {
        Trigger trigger = new Trigger();
        int done = 0;
        for (int i = 0; i < TURNS; i++)
            if (!trigger.replaces(never && i > 0 || i % 2 == 0)) done++;
        Check.equal(TURNS / 2, done);
    }

    private static Object fresh(Object unused) { return new int[1]; }

    private static String text(Object unused, Object value) { return (String) value; }

    /** An inlined method's result takes the slot of its first argument, of whose value that says nothing. */
    private static void resultOverArgument() {
        Object[] things = {null, 7};
        int nulls = 0, texts = 0;
        for (int i = 0; i < TURNS; i++) {
            Object thing = things[i % 2];
            if (fresh(thing) != null && thing == null) nulls++;
            if (text(thing, things.length > 0 ? "a".repeat(1) : null) != null && thing instanceof String) texts++;
        }
        Check.equal(TURNS / 2, nulls);
        Check.equal(0, texts);
    }

    /** An operand is a copy of a local that is no reference on a path which never runs, and a collection moves its object. */
    private static void copyAcrossJoin() throws ReflectiveOperationException {
        Class<?> joining = new Asm(52, "public Joining")
                .method("public static run (ZLjava/lang/Runnable;)Ljava/lang/Object;", "iload 0, ifeq other,"
                        + "iconst_5, newarray int, astore 2, aload 2, goto join, other: iconst_0, istore 2, aconst_null,"
                        + "join: aload 1, invokeinterface java/lang/Runnable run ()V, areturn")
                .load();
        Method run = joining.getMethod("run", boolean.class, Runnable.class);
        int[] turn = {0};
        Runnable collect = () -> {
            if (turn[0] < TURNS - 3) return;
            System.gc();
            for (int i = 0; i < 10_000; i++) garbage = new long[] {-1, -1, -1, -1};
        };
        for (; turn[0] < TURNS; turn[0]++) Check.equal(new int[5], run.invoke(null, true, collect));
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        overriding();
        moreReceivers();
        newPaths();
        staleFacts();
        copyAcrossJoin();
        resultOverArgument();
        falseAfterReceiver(false);
    }
}
