// cjvm only
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** In random hierarchies, fields are aligned, apart and packed, and the collector finds every reference. */
public class FieldLayout {
    static final Map<Class<?>, Integer> SIZES = Map.of(byte.class, 1, boolean.class, 1, char.class, 2, int.class, 4, Object.class, 4, long.class, 8);
    static final String[] TYPES = {"B", "Z", "C", "I", "J", "%O"};

    static Class<?> hierarchy(Random random) throws ClassNotFoundException {
        Asm[] levels = new Asm[4];
        for (int level = 0; level < levels.length; level++) {
            levels[level] = new Asm(55, "public C" + level + (level == 0 ? "" : " extends C" + (level - 1))).constructor();
            for (int n = random.nextInt(8); n > 0; n--)
                levels[level].field("public " + (random.nextInt(3) == 0 ? "static f" : "f") + level + n + " " + TYPES[random.nextInt(TYPES.length)]);
        }
        return new Asm.Loader(levels).loadClass("C3");
    }

    static void checkOffsets(Class<?> cls) throws ReflectiveOperationException {
        Class<?> unsafeClass = Class.forName("sun.misc.Unsafe");
        Field holder = unsafeClass.getDeclaredField("theUnsafe");
        holder.setAccessible(true);
        BitSet used = new BitSet();
        used.set(0, 8);
        for (Field field : cls.getFields()) {
            if (Modifier.isStatic(field.getModifiers())) continue;
            int offset = (int) (long) unsafeClass.getMethod("objectFieldOffset", Field.class).invoke(holder.get(null), field);
            int size = SIZES.get(field.getType());
            Check.that(offset % size == 0 && used.get(offset, offset + size).isEmpty(), "aligned and apart");
            used.set(offset, offset + size);
        }
        Check.that(used.length() - used.cardinality() < 8, "packed");
    }

    static Object valueFor(Field field) {
        Class<?> type = field.getType();
        if (type == Object.class) return new String(field.getName());
        if (type == boolean.class) return true;
        if (type == char.class) return '\uffff';
        if (type == byte.class) return (byte) -1;
        if (type == int.class) return -1;
        return -1L;
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        List<Object> instances = new ArrayList<>();
        for (int round = 0; round < 30; round++) {
            Class<?> cls = hierarchy(random);
            checkOffsets(cls);
            Object instance = cls.getConstructor().newInstance();
            for (Field field : cls.getFields()) field.set(instance, valueFor(field));
            instances.add(instance);
        }
        System.gc();
        for (Object instance : instances)
            for (Field field : instance.getClass().getFields()) Check.equal(valueFor(field), field.get(instance));
    }
}
