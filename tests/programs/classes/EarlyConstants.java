import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** A constant field has its value for those who can read it before its class is initialised. */
public class EarlyConstants {
    interface Limits {
        long MOST = 1L << 40;
        String UNIT = "bytes";
    }

    /** Initialising it does not initialise its interface. */
    static class Heir implements Limits { }

    static class Untouched {
        static final int ANSWER = 42;
        static int computed = Integer.parseInt("7");
    }

    @SuppressWarnings({"deprecation", "removal"})
    static int peek(String name) throws ReflectiveOperationException {
        Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe"), field = Untouched.class.getDeclaredField(name);
        theUnsafe.setAccessible(true);
        Unsafe unsafe = (Unsafe) theUnsafe.get(null);
        return unsafe.getInt(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field));
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Check.equal(1L << 40, (long) MethodHandles.lookup().findStaticVarHandle(Heir.class, "MOST", long.class).get());
        Check.equal("bytes", (String) MethodHandles.lookup().findStaticVarHandle(Heir.class, "UNIT", String.class).get());
        Check.equal(42, peek("ANSWER"));
        Check.equal(0, peek("computed"));
    }
}
