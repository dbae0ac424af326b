import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;

/** Method.invoke, Constructor.newInstance and Field.get and set. */
public class ReflectiveCalls {
    interface Named {
        static String kind() { return "static"; }
        default String name() { return secret(); }
        private String secret() { return "private"; }
    }
    static class Base implements Named {
        private static long total = 1;
        private final String label;
        volatile char letter = 'a';
        Base() { label = "none"; }
        private Base(int a, long b, double c, CharSequence d) { label = a + " " + b + " " + c + " " + d; }
        int size() { return 1; }
        static void fail(String message) { throw new ClassCastException(message); }
        static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d) { return "" + z + b + c + s + i + j + f + d; }
    }
    static class Derived extends Base { @Override int size() { return 2; } }
    static class Failing {
        static int value = Integer.parseInt("none");
        static void run() { }
    }

    static void methods() throws Exception {
        Method size = Base.class.getDeclaredMethod("size");
        Method all = Base.class.getDeclaredMethod("all", boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class);
        Check.equal(2, size.invoke(new Derived()));
        Check.equal("true1c29745.06.0", all.invoke(null, true, (byte) 1, 'c', (byte) 2, 'a', 4, 5L, 6f));
        Check.equal("static", Named.class.getMethod("kind").invoke("ignored"));
        Check.equal("private", Named.class.getMethod("name").invoke(new Base()));
        Check.equal("private", Named.class.getDeclaredMethod("secret").invoke(new Base()));
        Check.equal("[1]", Object.class.getMethod("toString").invoke(List.of(1)));
        Check.equal(ReflectiveCalls.class, Class.class.getMethod("forName", String.class).invoke(null, "ReflectiveCalls"));

        Method fail = Base.class.getDeclaredMethod("fail", String.class);
        Throwable cause = Check.fails(InvocationTargetException.class, () -> fail.invoke(null, "inside")).getCause();
        Check.equal(Runtime.version().feature() < 21
                ? List.of("ReflectiveCalls$Base.fail", "NativeMethodAccessorImpl.invoke0", "NativeMethodAccessorImpl.invoke", "DelegatingMethodAccessorImpl.invoke", "Method.invoke")
                : List.of("ReflectiveCalls$Base.fail", "DirectMethodHandleAccessor.invoke", "Method.invoke"), Traces.of(cause));
        Check.fails(IllegalArgumentException.class, "argument type mismatch", () -> fail.invoke(null, 1));
        Check.fails(IllegalArgumentException.class, "argument type mismatch", () -> all.invoke(null, true, 1, 'c', 2, 3, 4, 5, 6));
        Check.fails(IllegalArgumentException.class, () -> all.invoke(null, new Object[8]));
        Check.fails(IllegalArgumentException.class, () -> fail.invoke(null));
        Check.fails(IllegalArgumentException.class, () -> size.invoke("text"));
        Check.fails(NullPointerException.class, () -> size.invoke(null));
        Method polymorphic = MethodHandle.class.getMethod("invoke", Object[].class);
        Check.equal(UnsupportedOperationException.class, Check.fails(InvocationTargetException.class,
                () -> polymorphic.invoke(MethodHandles.zero(int.class), (Object) new Object[0])).getCause().getClass());
        Method mode = VarHandle.class.getMethod("get", Object[].class);
        Check.fails(InvocationTargetException.class,
                () -> mode.invoke(MethodHandles.arrayElementVarHandle(int[].class), (Object) new Object[0]));
        Check.fails(ExceptionInInitializerError.class, () -> Failing.class.getDeclaredMethod("run").invoke(null));
        Check.fails(NoClassDefFoundError.class, () -> Failing.class.getDeclaredField("value").get(null));
    }

    static void constructors() throws Exception {
        Constructor<Base> wide = Base.class.getDeclaredConstructor(int.class, long.class, double.class, CharSequence.class);
        Check.equal("1 2 3.0 null", wide.newInstance(1, 2, 3, null).label);
        Check.equal("none", Base.class.getDeclaredConstructor().newInstance().label);
        Check.fails(IllegalArgumentException.class, "argument type mismatch", () -> wide.newInstance(1, 2, 3, 4));
        Check.fails(InstantiationException.class, () -> Number.class.getConstructor().newInstance());
        Throwable thrown = Check.fails(InvocationTargetException.class, () -> StringBuilder.class.getConstructor(int.class).newInstance(-1));
        Check.equal(NegativeArraySizeException.class, thrown.getCause().getClass());
    }

    static void fields() throws Exception {
        Field total = Base.class.getDeclaredField("total"), label = Base.class.getDeclaredField("label"), letter = Base.class.getDeclaredField("letter");
        Base base = new Derived();
        total.set(null, 5);
        Check.equal(5.0, total.getDouble(null));
        letter.setChar(base, 'é');
        Check.equal(Character.valueOf('é'), letter.get(base));
        Check.fails(IllegalAccessException.class, () -> label.set(base, "set"));
        label.setAccessible(true);
        label.set(base, "set");
        Check.equal("set", label.get(base));
        Check.fails(IllegalArgumentException.class, "Can not set final java.lang.String field ReflectiveCalls$Base.label to java.lang.Integer",
                () -> label.set(base, 1));
        Check.fails(IllegalArgumentException.class, () -> letter.get("text"));
        Check.fails(NullPointerException.class, () -> letter.get(null));
    }

    public static void main(String[] args) throws Exception {
        methods();
        constructors();
        fields();
    }
}
