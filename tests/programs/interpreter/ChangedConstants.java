// cjvm only
import java.lang.reflect.Field;
import java.util.Hashtable;
import java.util.Map;

/** Hot code takes static final fields for constants, and must stop when one of them can change after all. */
public final class ChangedConstants {
    private static final int LIMIT = Integer.parseInt("7");
    private static final CharSequence TEXT = new StringBuilder("four");

    private static int sum() { return LIMIT + TEXT.length(); }

    private static Object unsafe() throws ReflectiveOperationException {
        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        return field.get(null);
    }

    private static void swap(Class<?> owner, String name, Class<?> type, Object value) throws ReflectiveOperationException {
        Object unsafe = unsafe();
        Field field = owner.getDeclaredField(name);
        Object base = unsafe.getClass().getMethod("staticFieldBase", Field.class).invoke(unsafe, field);
        Object offset = unsafe.getClass().getMethod("staticFieldOffset", Field.class).invoke(unsafe, field);
        unsafe.getClass().getMethod(type == int.class ? "putInt" : "putObject", Object.class, long.class, type)
                .invoke(unsafe, base, offset, value);
    }

    /** The fields change in the middle of a loop that has inlined their reader. */
    private static void inRunningLoop() throws ReflectiveOperationException {
        long total = 0;
        for (int i = 0; i < 30_000; i++) {
            if (i == 10_000) swap(ChangedConstants.class, "LIMIT", int.class, 100);
            if (i == 20_000) swap(ChangedConstants.class, "TEXT", Object.class, "a string");
            total += sum();
        }
        Check.equal(10_000 * (11 + 104 + 108), total);
    }

    private static void inTheLibrary() throws ReflectiveOperationException {
        for (int i = 0; i < 5_000; i++) System.getenv("STAGE");
        swap(Class.forName("java.lang.ProcessEnvironment"), "theUnmodifiableEnvironment", Object.class,
                new Hashtable<>(Map.of("STAGE", "test")));
        Check.equal("test", System.getenv("STAGE"));
    }

    /** Before Java 9, any method of a class may assign its final fields. */
    private static void inOldClass() throws ReflectiveOperationException {
        Class<?> old = new Asm(52, "public OldConstant").field("static final value I")
                .method("public static run ()I", "iconst_0, istore 0, iconst_0, istore 1,"
                        + "top: iload 0, getstatic OldConstant value I, iadd, istore 0,"
                        + "iload 1, sipush 9999, if_icmpne next, iconst_2, putstatic OldConstant value I,"
                        + "next: iinc 1 1, iload 1, sipush 20000, if_icmplt top, iload 0, ireturn")
                .load();
        Check.equal(20_000, old.getMethod("run").invoke(null));
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        inRunningLoop();
        inTheLibrary();
        inOldClass();
    }
}
