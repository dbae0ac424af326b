import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.invoke.WrongMethodTypeException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Access modes, at sites that meet one handle and at sites that meet several. */
public class VariableHandles {
    static final VarHandle FLAG, SMALL, COUNT, WIDE, REAL, TEXT, FIXED, SHARED, EXACT;
    static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);
    static final VarHandle TEXTS = MethodHandles.arrayElementVarHandle(CharSequence[].class);
    static final VarHandle BIG = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LITTLE = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle BUFFER = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            FLAG = lookup.findVarHandle(VariableHandles.class, "flag", boolean.class);
            SMALL = lookup.findVarHandle(VariableHandles.class, "small", byte.class);
            COUNT = lookup.findVarHandle(VariableHandles.class, "count", int.class);
            WIDE = lookup.findVarHandle(VariableHandles.class, "wide", long.class);
            REAL = lookup.findVarHandle(VariableHandles.class, "real", double.class);
            TEXT = lookup.findVarHandle(VariableHandles.class, "text", CharSequence.class);
            FIXED = lookup.findVarHandle(VariableHandles.class, "fixed", int.class);
            SHARED = lookup.findStaticVarHandle(VariableHandles.class, "shared", long.class);
            EXACT = TEXT.withInvokeExactBehavior();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long shared;
    final int fixed = 4;
    boolean flag;
    byte small;
    volatile int count;
    long wide;
    double real;
    CharSequence text;

    static void fields(VariableHandles v) {
        Check.that((boolean) FLAG.compareAndSet(v, false, true) && (boolean) FLAG.getAcquire(v), "a boolean");
        Check.equal(0, (byte) SMALL.getAndAdd(v, (byte) 200));
        Check.equal(-56, (byte) SMALL.getOpaque(v));
        COUNT.setRelease(v, 12);
        Check.equal(12, (int) COUNT.getAndBitwiseAndRelease(v, 6));
        COUNT.getAndAdd(v, 1);
        Check.equal(5, (int) COUNT.compareAndExchangeAcquire(v, 0, 9));
        while (!WIDE.weakCompareAndSetPlain(v, 0L, 1L << 40)) Thread.onSpinWait();
        Check.equal(1L << 40, (long) WIDE.getAndSet(v, -1L));
        Check.that(!WIDE.compareAndSet(v, 0, 1), "arguments are widened");
        REAL.setVolatile(v, 0.5);
        Check.equal(0.5, (double) REAL.getAndAdd(v, 1.0));
        Check.that(REAL.compareAndSet(v, 1.5, 2.5), "a double");
        Check.that(TEXT.compareAndSet(v, null, "text"), "a reference");
        Check.equal("text", (String) TEXT.get(v));
        Check.equal(4, (int) FIXED.get(v));
        SHARED.set(3L);
        Check.equal(3, (long) SHARED.getAndAdd(4L));
        Check.equal(List.of(5, -1L, 2.5, 7L), List.of(v.count, v.wide, v.real, shared));
    }

    static void arrays() {
        long[] longs = new long[3];
        LONGS.set(longs, 2, 5L);
        Check.that(LONGS.compareAndSet(longs, 2, 5L, 6L), "an element");
        Check.equal(new long[] {0, 0, 6}, longs);
        CharSequence[] texts = new CharSequence[2], strings = new String[2];
        for (CharSequence[] array : List.of(texts, strings)) {
            TEXTS.setRelease(array, 1, "one");
            Check.equal("one", (CharSequence) TEXTS.getVolatile(array, 1));
        }
        byte[] bytes = new byte[6];
        BIG.set(bytes, 2, 0x01020384);
        Check.equal(new byte[] {0, 0, 1, 2, 3, -124}, bytes);
        Check.equal((short) 0x8403, (short) LITTLE.get(bytes, 4));
        Check.equal(0x010203, (int) BUFFER.get(ByteBuffer.wrap(bytes), 1));

        Check.fails(ArrayStoreException.class, () -> TEXTS.setVolatile(strings, 0, new StringBuilder()));
        for (int index : new int[] {-1, 3, Integer.MAX_VALUE}) {
            Check.fails(ArrayIndexOutOfBoundsException.class, "Index " + index + " out of bounds for length 3",
                    () -> LONGS.setVolatile(longs, index, 1L));
            try {
                BIG.set(bytes, index, 0);
                throw new AssertionError("wrote at " + index);
            } catch (IndexOutOfBoundsException expected) {
                Check.equal(-124, bytes[5]);
            }
        }
    }

    static void failures(VariableHandles v) {
        Throwable thrown = Check.fails(NullPointerException.class, () -> COUNT.set((VariableHandles) null, 1));
        Check.equal(List.of("Objects.requireNonNull", "VarHandleInts$FieldInstanceReadWrite.set"), Traces.of(thrown));
        Check.fails(ClassCastException.class, "Cannot cast java.lang.String to VariableHandles", () -> COUNT.set("text", 1));
        Check.fails(ClassCastException.class, "Cannot cast java.lang.Integer to java.lang.CharSequence", () -> TEXT.set(v, (Object) 1));
        Check.fails(ClassCastException.class, "Cannot cast java.lang.String to java.lang.StringBuilder",
                () -> ((StringBuilder) TEXT.get(v)).length());
        Check.fails(UnsupportedOperationException.class, () -> FIXED.set(v, 1));
        Check.fails(UnsupportedOperationException.class, () -> TEXT.getAndAdd(v, "more"));
        Check.fails(WrongMethodTypeException.class, () -> COUNT.set(v, 1L));
        Check.fails(WrongMethodTypeException.class, () -> EXACT.set(v, "a String is not the exact type"));
        Check.fails(WrongMethodTypeException.class, () -> EXACT.get(v));
        EXACT.set(v, (CharSequence) "text");
        Check.equal("text", (CharSequence) EXACT.get(v));
    }

    static Object read(VarHandle handle, VariableHandles v) { return handle.get(v); }

    static void changingHandles(VariableHandles v) {
        Check.equal(List.of("text", 5, 2.5), List.of(read(TEXT, v), read(COUNT, v), read(REAL, v)));
        Check.fails(WrongMethodTypeException.class, () -> read(EXACT, v));
        String message = Check.fails(NullPointerException.class, () -> read(null, v)).getMessage();
        Check.that(message.startsWith("Cannot invoke \"java.lang.invoke.VarHandle.get(VariableHandles)\""), message);
        for (int i = 0; i < 2; i++) Check.equal(5 - i, (int) (i == 0 ? COUNT : FIXED).get(v));
    }

    public static void main(String[] args) {
        VariableHandles v = new VariableHandles();
        fields(v);
        arrays();
        failures(v);
        changingHandles(v);
    }
}
