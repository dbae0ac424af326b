import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.WrongMethodTypeException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Method handles give the same results while they are new, once they are hot, and as constants. */
public class HandleTrees {
    static class Base { String who() { return "base"; } }
    static class Derived extends Base { @Override String who() { return "derived"; } }
    static class Lazy {
        static { initialised = true; }
        static int get() { return 8; }
    }

    /** More calls than it takes for a handle to get code of its own. */
    static final int CALLS = 150;
    static final MethodHandle DIVIDE = find("divide"), MIX = insertArguments(find("mix"), 1, 1L << 40, 0.5f);
    static final MutableCallSite SITE = new MutableCallSite(constant(int.class, 1));
    static final MethodHandle THROUGH_SITE = SITE.dynamicInvoker();
    static boolean initialised;
    static short shared;
    byte small;

    static int divide(int a, int b) { return a / b; }
    static boolean positive(int a) { return a > 0; }
    static String mix(byte b, long j, float f, double d, char c, Object o) { return b + " " + j + " " + f + " " + d + " " + c + " " + o; }

    static MethodHandle find(String name) {
        try {
            for (var method : HandleTrees.class.getDeclaredMethods())
                if (method.getName().equals(name)) return lookup().unreflect(method);
            throw new AssertionError(name);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    static void gives(Object expected, MethodHandle handle, Object... arguments) throws Throwable {
        MethodHandle spreader = handle.asSpreader(Object[].class, arguments.length).asType(methodType(Object.class, Object[].class));
        for (int i = 0; i < CALLS; i++) Check.equal(expected, (Object) spreader.invokeExact(arguments));
    }

    static void direct(MethodHandles.Lookup lookup) throws Throwable {
        gives("derived", lookup.findVirtual(Base.class, "who", methodType(String.class)), new Derived());
        gives("base", privateLookupIn(Derived.class, lookup).findSpecial(Base.class, "who", methodType(String.class), Derived.class), new Derived());
        gives(2, lookup.findVirtual(List.class, "size", methodType(int.class)), List.of(1, 2));
        gives(false, lookup.findVirtual(AbstractList.class, "removeIf", methodType(boolean.class, java.util.function.Predicate.class)),
                new ArrayList<>(), (java.util.function.Predicate<Object>) o -> true);
        gives(List.of(1), lookup.findConstructor(ArrayList.class, methodType(void.class, java.util.Collection.class)), List.of(1));
        HandleTrees holder = new HandleTrees();
        gives(null, lookup.findSetter(HandleTrees.class, "small", byte.class), holder, (byte) -3);
        gives((byte) -3, lookup.findGetter(HandleTrees.class, "small", byte.class), holder);
        gives(null, lookup.findStaticSetter(HandleTrees.class, "shared", short.class), (short) -4);
        Check.equal(-4, shared);
        MethodHandle lazy = lookup.findStatic(Lazy.class, "get", methodType(int.class));
        Check.that(!initialised, "finding a method initialises nothing");
        gives(8, lazy);
        Check.that(initialised, "calling it does");
    }

    static void combined() throws Throwable {
        gives("-1 1099511627776 0.5 2.0 c null", MIX, (byte) -1, 2, 'c', null);
        gives(3, permuteArguments(DIVIDE, DIVIDE.type(), 1, 0), 2, 6);
        gives(2, filterArguments(DIVIDE, 0, insertArguments(DIVIDE, 1, 10)), 60, 3);
        gives(6, foldArguments(dropArguments(DIVIDE, 1, int.class), DIVIDE), 24, 2);
        gives(true, explicitCastArguments(identity(int.class), methodType(boolean.class, long.class)), 3L);
        gives((byte) 44, explicitCastArguments(identity(int.class), methodType(byte.class, int.class)), 300);
        gives(new long[] {1, 2}, identity(long[].class).asCollector(long[].class, 2), 1, 2);
        gives(0.0, zero(double.class));
        MethodHandle sign = guardWithTest(find("positive"), dropArguments(constant(String.class, "+"), 0, int.class),
                dropArguments(constant(String.class, "-"), 0, int.class));
        gives("+", sign, 1);
        gives("-", sign, 0);
        gives(-1, catchException(DIVIDE, ArithmeticException.class, dropArguments(constant(int.class, -1), 0, Throwable.class)), 1, 0);
        gives(3, exactInvoker(DIVIDE.type()), DIVIDE, 9, 3);
        MethodHandle deep = identity(int.class);
        for (int i = 0; i < 40; i++) deep = filterReturnValue(deep, insertArguments(DIVIDE, 1, i % 20 == 0 ? 2 : 1));
        gives(25, deep, 100);
        gives(7, dropArguments(constant(int.class, 7), 0, Collections.nCopies(100, long.class)), Collections.nCopies(100, 1L).toArray());
    }

    static void constants() throws Throwable {
        for (int i = 1; i <= CALLS; i++) {
            Check.equal(100 / i, (int) DIVIDE.invokeExact(100, i));
            Check.equal(100 / i, (long) DIVIDE.invoke((short) 100, Integer.valueOf(i)));
            Check.equal(i, (int) THROUGH_SITE.invokeExact());
            SITE.setTarget(constant(int.class, i + 1));
        }
        MethodHandle other = dropArguments(identity(int.class), 1, int.class);
        for (int i = 0; i < 2; i++) Check.equal(i == 0 ? 4 : 8, (int) (i == 0 ? DIVIDE : other).invokeExact(8, 2));
        Check.equal(List.of("HandleTrees.divide"), Traces.of(Check.fails(ArithmeticException.class, () -> DIVIDE.invoke(1, 0))));
        Check.equal(List.of("Invokers.newWrongMethodTypeException", "Invokers.checkExactType"),
                Traces.of(Check.fails(WrongMethodTypeException.class, () -> DIVIDE.invokeExact(1, 2))));
        Check.fails(WrongMethodTypeException.class, () -> DIVIDE.invoke("one"));
        Check.fails(ClassCastException.class, () -> DIVIDE.invoke((Object) "one", 2));
        MethodHandle none = null;
        String message = Check.fails(NullPointerException.class, () -> none.invoke(1)).getMessage();
        Check.that(message.startsWith("Cannot invoke \"java.lang.invoke.MethodHandle.invoke(int)\""), message);
    }

    public static void main(String[] args) throws Throwable {
        direct(lookup());
        combined();
        constants();
    }
}
