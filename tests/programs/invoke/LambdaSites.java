import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Lambdas and method references: their classes, conversions, bridges and serial form. */
public class LambdaSites {
    interface General { Object get(); }
    interface Special { String get(); }
    interface Both extends General, Special { }
    interface Defaulted {
        private int secret() { return 7; }
        default Supplier<Integer> supplier() { return this::secret; }
    }
    static class Shelf extends ArrayList<String> {
        private static final long serialVersionUID = 1;
        Runnable clearer() { return () -> removeRange(0, size()); }
        Supplier<String> describer() { return super::toString; }
    }

    private int base = 10;

    private int add(int n) { return base + n; }
    static long twice(long n) { return 2 * n; }
    static <T> T same(T value) { return value; }
    static int fail(Object ignored) { throw new IllegalStateException(); }
    static Supplier<String> constant() { return () -> "constant"; }

    static void classes() {
        Check.that(constant() == constant(), "a lambda that captures nothing has one instance");
        long wide = 1L << 40;
        String text = "t";
        double real = Math.sqrt(2.25);
        Supplier<String> capturing = () -> wide + text + real;
        Check.equal("1099511627776t1.5", capturing.get());
        Class<?> type = capturing.getClass();
        Check.that(type.isHidden() && type.isSynthetic() && Modifier.isFinal(type.getModifiers()), "its flags");
        String number = Runtime.version().feature() < 21 ? "\\$\\d+" : "";
        Check.that(type.getName().matches("LambdaSites\\$\\$Lambda" + number + "/0x\\p{XDigit}+"), type.getName());
        Check.equal(LambdaSites.class, type.getNestHost());
        Check.equal(LambdaSites.class.getProtectionDomain(), type.getProtectionDomain());
        Check.equal(List.of("arg$1 long", "arg$2 class java.lang.String", "arg$3 double"),
                Arrays.stream(type.getDeclaredFields()).map(f -> f.getName() + " " + f.getType()).toList());
        Check.equal(List.of("get"), Arrays.stream(type.getDeclaredMethods()).map(Method::getName).toList());
        Check.equal(Modifier.PRIVATE, type.getDeclaredConstructors()[0].getModifiers());
    }

    static void targets() {
        Check.equal(15, ((IntUnaryOperator) new LambdaSites()::add).applyAsInt(5));
        Check.equal(7, new Defaulted() { }.supplier().get());
        Check.equal(3, ((ToIntFunction<CharSequence>) CharSequence::length).applyAsInt("abc"));
        Check.equal("[]", ((Function<List<String>, String>) List::toString).apply(List.of()));
        Check.equal("ab", ((Function<String, StringBuilder>) StringBuilder::new).apply("ab").toString());
        Check.equal(2, ((IntFunction<int[]>) int[]::new).apply(2).length);
        Check.equal(List.of(), ((Supplier<List<String>>) List::of).get());
        Check.equal(LambdaSites.class, ((Supplier<MethodHandles.Lookup>) MethodHandles::lookup).get().lookupClass().getNestHost());
        Shelf shelf = new Shelf();
        shelf.add("book");
        Check.equal("[book]", shelf.describer().get());
        shelf.clearer().run();
        Check.equal(0, shelf.size());
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void conversions() {
        Check.equal(6.0, ((IntToDoubleFunction) LambdaSites::twice).applyAsDouble(3));
        Check.equal(194, ((ToLongFunction<Character>) LambdaSites::twice).applyAsLong('a'));
        Check.equal(Long.valueOf(8), ((Function<Short, Object>) LambdaSites::twice).apply((short) 4));
        Check.equal(5.0, ((ToDoubleFunction<Integer>) LambdaSites::same).applyAsDouble(5));
        Check.equal(9, ((IntUnaryOperator) LambdaSites::same).applyAsInt(9));
        Check.equal(0.5, ((DoubleSupplier) Float.valueOf(0.5f)::floatValue).getAsDouble());
        ((LongConsumer) LambdaSites::twice).accept(1);

        Function length = (Function<String, Integer>) String::length;
        Check.fails(ClassCastException.class, () -> length.apply(1));
        Check.fails(NullPointerException.class, null, () -> length.apply(null));
        Consumer<Object> failing = LambdaSites::fail;
        Check.equal(List.of("LambdaSites.fail"), Traces.of(Check.fails(IllegalStateException.class, () -> failing.accept(1))));
    }

    static Object copy(Object original) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(original);
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static void alternatives() throws Exception {
        Both both = () -> "both";
        Check.equal("bothboth", ((General) both).get() + ((Special) both).get());
        long bridges = java.util.Arrays.stream(both.getClass().getDeclaredMethods()).filter(m -> m.isBridge()).count();
        Check.equal(Runtime.version().feature() < 25 ? 0L : 1L, bridges);
        Object marked = (Special & RandomAccess) () -> "marked";
        Check.that(marked instanceof RandomAccess && !(marked instanceof Serializable), "a marker interface");
        long wide = Long.parseLong("5");
        String text = String.valueOf("x");
        Check.equal("x5", ((Special) copy((Special & Serializable) () -> text + wide)).get());
        Check.equal("X", ((Special) copy((Special & Serializable) text::toUpperCase)).get());
        Check.equal("", ((Special) copy((Special & Serializable) String::new)).get());
    }

    public static void main(String[] args) throws Exception {
        classes();
        targets();
        conversions();
        alternatives();
    }
}
