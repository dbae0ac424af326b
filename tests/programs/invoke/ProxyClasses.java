import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/** The classes of proxies, both those that the VM writes and those that it leaves to the library. */
public class ProxyClasses {
    public interface Kinds {
        Object all(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t, int[][] a);
        boolean z(); byte b(); char c(); short s(); int i(); long j(); float f(); double d(); String[] a(); void v();
        int count(String... words);
        default String greet(long n) { return "hello " + n; }
        static void absent() { }
        @Override String toString();
    }

    public interface Reads { void run() throws IOException, FileNotFoundException; }
    public interface Finds { void run() throws FileNotFoundException, TimeoutException; }
    public interface Anything { void run() throws Throwable; }
    public interface Narrow { String call(); }
    public interface Compares { Comparable<String> call(); }
    public interface Spells { CharSequence call(); }
    public interface Counts { int call(); }
    public interface Inherits extends Reads { }
    public interface Repeats { void run() throws IOException, IOException; }
    public interface Echoes extends Repeats { }
    public interface Conceals { void run(Secret secret) throws Exception, Secret; }
    interface Local { Secret pass(Secret secret); }

    @SuppressWarnings("serial")
    private static class Secret extends IOException { }

    static boolean initialised;
    public static class Parameter { static { initialised = true; } }
    public interface Takes { void take(Parameter parameter); }

    @SuppressWarnings("unchecked")
    static <T> T proxy(InvocationHandler handler, Class<T> type, Class<?>... others) {
        List<Class<?>> all = new ArrayList<>(List.of(type));
        all.addAll(List.of(others));
        return (T) Proxy.newProxyInstance(ProxyClasses.class.getClassLoader(), all.toArray(new Class<?>[0]), handler);
    }

    static Kinds giving(Object result) { return proxy((p, m, a) -> result, Kinds.class); }
    static InvocationHandler throwing(Throwable thrown) { return (p, m, a) -> { throw thrown; }; }

    static void values() {
        Check.equal("[true, -1, c, -2, 3, 4, 5.0, 6.0, t, [[7]]]", proxy((p, m, a) -> Arrays.deepToString(a), Kinds.class)
                .all(true, (byte) -1, 'c', (short) -2, 3, 4, 5, 6, "t", new int[][] {{7}}));
        Check.equal("true -1 c -2 3 -4 5.5 6.5 x", giving(true).z() + " " + giving((byte) -1).b() + " " + giving('c').c() + " "
                + giving((short) -2).s() + " " + giving(3).i() + " " + giving(-4L).j() + " " + giving(5.5f).f() + " "
                + giving(6.5).d() + " " + giving(new String[] {"x"}).a()[0]);
        proxy((p, m, a) -> { Check.equal((Object) null, a); return "ignored"; }, Kinds.class).v();
        Check.equal(2, proxy((p, m, a) -> ((String[]) a[0]).length, Kinds.class).count("a", "b"));
        Check.equal("hello 7", proxy(InvocationHandler::invokeDefault, Kinds.class).greet(7));
        Check.fails(ClassCastException.class, () -> giving(3).j());
        Check.fails(ClassCastException.class, () -> giving("x").a());
        Check.fails(NullPointerException.class, () -> giving(null).i());
        Secret secret = new Secret();
        Check.equal(secret, proxy((p, m, a) -> a[0], Local.class).pass(secret));
    }

    static void members() throws Exception {
        Class<?> cls = giving(null).getClass();
        Check.equal(Modifier.PUBLIC | Modifier.FINAL, cls.getModifiers());
        Check.equal(Modifier.FINAL, proxy(throwing(null), Local.class).getClass().getModifiers());
        Check.equal(16, cls.getDeclaredFields().length);
        Check.equal(17, cls.getDeclaredMethods().length);
        Check.that(cls.getMethod("count", String[].class).isVarArgs() && !cls.getMethod("v").isVarArgs(), "varargs");
        Check.equal("java.lang.Object", proxy((p, m, a) -> m.getDeclaringClass().getName(), Kinds.class).toString());
        Method accessor = cls.getDeclaredMethod("proxyClassLookup", MethodHandles.Lookup.class);
        Check.equal(List.of(IllegalAccessException.class), List.of(accessor.getExceptionTypes()));
        accessor = proxy(throwing(null), Local.class).getClass().getDeclaredMethod("proxyClassLookup", MethodHandles.Lookup.class);
        accessor.setAccessible(true);
        Method refuses = accessor;
        Check.equal("java.lang.IllegalAccessException: ProxyClasses",
                Check.fails(InvocationTargetException.class, () -> refuses.invoke(null, MethodHandles.lookup())).getCause().toString());
        proxy(throwing(null), Takes.class);
        Check.equal(Runtime.version().feature() < 21, initialised);
    }

    static void declares(List<Class<?>> expected, Class<?> type, Class<?>... others) throws Exception {
        Check.equal(expected, List.of(proxy(throwing(null), type, others).getClass().getMethod("run").getExceptionTypes()));
    }

    static void exceptions() throws Exception {
        for (Throwable passes : List.of(new Error(), new IllegalStateException(), new IOException(), new FileNotFoundException()))
            Check.equal(passes, Check.fails(passes.getClass(), proxy(throwing(passes), Reads.class)::run));
        Throwable checked = new TimeoutException(), bare = new Throwable();
        Check.equal(checked, Check.fails(UndeclaredThrowableException.class, proxy(throwing(checked), Reads.class)::run).getCause());
        Check.equal(bare, Check.fails(Throwable.class, proxy(throwing(bare), Anything.class)::run));
        Check.fails(UndeclaredThrowableException.class, () -> proxy(throwing(bare), Conceals.class).run(null));
        Check.fails(UndeclaredThrowableException.class, proxy(throwing(new IOException()), Reads.class, Runnable.class)::run);
        Check.fails(UndeclaredThrowableException.class, proxy(throwing(checked), Finds.class, Reads.class)::run);
        declares(List.of(IOException.class, FileNotFoundException.class), Inherits.class, Reads.class, Closeable.class);
        declares(List.of(), Reads.class, Runnable.class, Finds.class);
        declares(List.of(), Runnable.class, Reads.class);
        declares(List.of(IOException.class, IOException.class), Repeats.class);
        declares(List.of(IOException.class), Repeats.class, Echoes.class);
        declares(List.of(FileNotFoundException.class), Reads.class, Finds.class);
    }

    static void conflicts() throws Exception {
        Narrow narrow = proxy((p, m, a) -> m.getDeclaringClass().getSimpleName(), Narrow.class, Callable.class);
        Check.equal("Narrow Callable", narrow.call() + " " + ((Callable<?>) narrow).call());
        Check.fails(IllegalArgumentException.class, () -> proxy(throwing(null), Narrow.class, Counts.class));
        Check.fails(IllegalArgumentException.class, () -> proxy(throwing(null), Spells.class, Callable.class, Compares.class));
        Check.equal("text", proxy((p, m, a) -> "text", Spells.class, Compares.class, Narrow.class).call());
    }

    static void large(int count) throws Exception {
        Asm type = new Asm(55, "raw public abstract interface Large");
        for (int n = 0; n < count; n++)
            type.writer.visitMethod(Modifier.PUBLIC | Modifier.ABSTRACT, "m" + n, "(IJ[IDZ)Ljava/lang/String;", null, null);
        Class<?> cls = type.load();
        Object proxy = Proxy.newProxyInstance(cls.getClassLoader(), new Class<?>[] {cls}, (p, m, a) -> m.getName());
        Check.equal("m99", cls.getMethod("m99", int.class, long.class, int[].class, double.class, boolean.class)
                .invoke(proxy, 0, 0, null, 0, true));
    }

    public interface Namer { String name(); }

    /** On JDK 25 each is a hidden class in a new package, which is not that of the class it is defined through. */
    static void handleProxies() throws Exception {
        var handle = MethodHandles.constant(String.class, "named");
        Namer namer = MethodHandleProxies.asInterfaceInstance(Namer.class, handle);
        Check.equal("named", namer.name());
        Check.equal(Namer.class, MethodHandleProxies.wrapperInstanceType(namer));
        Check.equal("named", MethodHandleProxies.asInterfaceInstance(Callable.class, handle).call());
    }

    public static void main(String[] args) throws Exception {
        values();
        members();
        if (args.length > 0) return; // The VM writes all of those.
        exceptions();
        conflicts();
        handleProxies();
        for (int count : new int[] {100, 490, 520}) large(count);
    }
}
