// flags: -Xmx32m -Xmn1m
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.function.IntFunction;

/** Each way to store a reference keeps a young object alive when only an old one points to it. */
public class StoreBarriers {
    static final int COUNT = 2000, STRIDE = 150;

    static final class Holder {
        volatile Object value;
    }

    static class Longs {
        long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q;
    }

    /** Its reference lies too far from the header for the collector's quick path. */
    static final class Wide extends Longs {
        Object value;
    }

    interface Store {
        void put(int index, Object value) throws Throwable;
    }

    static Object inStatic;

    /** The stores are far enough apart that none dirties another's card. */
    static void check(Store store, IntFunction<Object> load) throws Throwable {
        for (int i = 0; i < COUNT; i += 40) store.put(i, new int[] {i});
        Garbage.make(3);
        for (int i = 0; i < COUNT; i += 40) Check.equal(new int[] {i}, load.apply(i));
        System.gc();
        for (int i = 0; i < COUNT; i += 40) Check.equal(new int[] {i}, load.apply(i));
    }

    public static void main(String[] args) throws Throwable {
        Holder[] holders = new Holder[COUNT];
        Wide[] wides = new Wide[COUNT];
        Arrays.setAll(holders, i -> new Holder());
        Arrays.setAll(wides, i -> new Wide());
        Object[] array = new Object[COUNT * STRIDE];
        Field field = Holder.class.getDeclaredField("value");
        VarHandle handle = MethodHandles.lookup().unreflectVarHandle(field);
        VarHandle element = MethodHandles.arrayElementVarHandle(Object[].class);
        MethodHandle setter = MethodHandles.lookup().unreflectSetter(field);
        IntFunction<Object> fromField = i -> holders[i].value, fromArray = i -> array[i * STRIDE];
        System.gc();

        check((i, value) -> holders[i].value = value, fromField);
        check((i, value) -> wides[i].value = value, i -> wides[i].value);
        check((i, value) -> field.set(holders[i], value), fromField);
        check((i, value) -> setter.invoke(holders[i], value), fromField);
        check((i, value) -> handle.compareAndSet(holders[i], holders[i].value, value), fromField);
        check((i, value) -> handle.getAndSet(holders[i], value), fromField);
        check((i, value) -> array[i * STRIDE] = value, fromArray);
        check((i, value) -> Array.set(array, i * STRIDE, value), fromArray);
        check((i, value) -> element.setRelease(array, i * STRIDE, value), fromArray);
        check((i, value) -> System.arraycopy(new Object[] {value}, 0, array, i * STRIDE, 1), fromArray);
        check((i, value) -> Arrays.fill(array, i * STRIDE, (i + 2) * STRIDE, value), i -> array[(i + 2) * STRIDE - 1]);

        inStatic = new int[] {7};
        Garbage.make(3);
        Check.equal(new int[] {7}, inStatic);
    }
}
