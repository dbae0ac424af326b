import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import sun.misc.Unsafe;

/** sun.misc.Unsafe, as libraries use it. */
@SuppressWarnings({"deprecation", "removal"})
public class UnsafeAccess {
    static Unsafe unsafe;
    static String shared = "static";

    boolean flag;
    short small = 1;
    double real;
    volatile long count;
    Object reference;

    static long offset(String name) throws NoSuchFieldException {
        return unsafe.objectFieldOffset(UnsafeAccess.class.getDeclaredField(name));
    }

    static void fields() throws ReflectiveOperationException {
        UnsafeAccess object = (UnsafeAccess) unsafe.allocateInstance(UnsafeAccess.class);
        Check.equal(0, object.small);
        unsafe.putBoolean(object, offset("flag"), true);
        unsafe.putShortVolatile(object, offset("small"), (short) -2);
        unsafe.putDouble(object, offset("real"), -0.5);
        Check.equal("true -2 -0.5", object.flag + " " + object.small + " " + object.real);
        Check.equal(0xfffe, unsafe.getChar(object, offset("small")));
        Check.that(!unsafe.compareAndSwapLong(object, offset("count"), 1, 2), "the wrong value fails");
        Check.equal(0, unsafe.getAndAddLong(object, offset("count"), 1L << 40));
        Check.equal(1L << 40, object.count);

        Field field = UnsafeAccess.class.getDeclaredField("shared");
        Check.equal("static", unsafe.getObject(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field)));
        Check.fails(IllegalArgumentException.class, () -> unsafe.objectFieldOffset(field));
        Check.fails(InstantiationException.class, () -> unsafe.allocateInstance(Number.class));
        Check.fails(IOException.class, () -> unsafe.throwException(new IOException()));
    }

    /** An old object's only reference to a young one must survive minor collections. */
    static void barrier() throws NoSuchFieldException {
        UnsafeAccess old = new UnsafeAccess();
        Object[] array = new Object[2000];
        System.gc();
        unsafe.compareAndSwapObject(old, offset("reference"), null, new StringBuilder("swapped"));
        unsafe.putObject(array, Unsafe.ARRAY_OBJECT_BASE_OFFSET + 1000L * Unsafe.ARRAY_OBJECT_INDEX_SCALE,
                new StringBuilder("put"));
        for (int i = 0; i < 2000; i++) Check.equal(20_000, new byte[20_000].length);
        Check.equal("swapped put", old.reference + " " + array[1000]);
    }

    static void memory() {
        long address = unsafe.allocateMemory(9);
        unsafe.setMemory(address, 9, (byte) -1);
        unsafe.putLong(address + 1, 0x0807060504030201L);
        address = unsafe.reallocateMemory(address, 1 << 20);
        byte[] bytes = new byte[10];
        unsafe.copyMemory(null, address, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, 9);
        Check.equal("[-1, 1, 2, 3, 4, 5, 6, 7, 8, 0]", Arrays.toString(bytes));
        unsafe.freeMemory(address);
        Check.fails(OutOfMemoryError.class, () -> unsafe.allocateMemory(1L << 60));

        ByteBuffer big = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
        big.asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7, 0x01020304});
        Check.equal(4, big.get(31));
        long[] longs = new long[8];
        big.asLongBuffer().get(longs);
        Check.equal(1L << 32 | 2, longs[0]);
        char[] chars = new char[16];
        big.asCharBuffer().get(chars);
        Check.equal(0x0304, chars[15]);
        unsafe.invokeCleaner(big);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        fields();
        barrier();
        memory();
    }
}
