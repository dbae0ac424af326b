import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.Random;
import java.util.function.LongBinaryOperator;

/** Random trees of method handles agree with the same trees of plain Java, before and after they are hot. */
public class RandomHandles {
    /** The handle has the type (long, long)long. */
    record Tree(MethodHandle handle, LongBinaryOperator model) {
        long of(long a, long b) { return model.applyAsLong(a, b); }
    }

    static final MethodType TYPE = methodType(long.class, long.class, long.class);
    static final Class<?>[] TYPES = {boolean.class, byte.class, char.class, short.class, int.class, float.class, double.class, Long.class, Object.class};
    static final Random random = new Random(7);

    static long mix(long a, long b) { return a * 1_000_003 ^ b; }
    static boolean less(long a, long b) { return a < b; }
    static long divide(long a, long b) { return a / (b & 1); }

    static long through(Class<?> type, long value) {
        return switch (type.getName()) {
            case "boolean" -> value & 1;
            case "byte" -> (byte) value;
            case "char" -> (char) value;
            case "short" -> (short) value;
            case "int" -> (int) value;
            case "float" -> (long) (float) value;
            case "double" -> (long) (double) value;
            default -> value;
        };
    }

    static MethodHandle find(String name, MethodType type) throws ReflectiveOperationException {
        return lookup().findStatic(RandomHandles.class, name, type);
    }

    static Tree tree(int depth) throws ReflectiveOperationException {
        if (depth == 0) return new Tree(find("mix", TYPE), RandomHandles::mix);
        Tree f = tree(depth - 1), g = tree(random.nextInt(depth));
        long k = random.nextLong();
        Class<?> type = TYPES[random.nextInt(TYPES.length)];
        return switch (random.nextInt(8)) {
            case 0 -> new Tree(permuteArguments(f.handle, TYPE, 1, 0), (a, b) -> f.of(b, a));
            case 1 -> new Tree(filterArguments(f.handle, 1, insertArguments(g.handle, 0, k)), (a, b) -> f.of(a, g.of(k, b)));
            case 2 -> new Tree(foldArguments(dropArguments(f.handle, 1, long.class), g.handle), (a, b) -> f.of(g.of(a, b), b));
            case 3 -> new Tree(filterReturnValue(f.handle, insertArguments(g.handle, 1, k)), (a, b) -> g.of(f.of(a, b), k));
            case 4 -> new Tree(guardWithTest(find("less", TYPE.changeReturnType(boolean.class)), f.handle, g.handle),
                    (a, b) -> (a < b ? f : g).of(a, b));
            case 5 -> new Tree(explicitCastArguments(explicitCastArguments(f.handle, methodType(type, type, long.class)), TYPE),
                    (a, b) -> through(type, f.of(through(type, a), b)));
            case 6 -> new Tree(catchException(find("divide", TYPE), ArithmeticException.class, dropArguments(f.handle, 0, Throwable.class)),
                    (a, b) -> (b & 1) == 1 ? a : f.of(a, b));
            default -> new Tree(f.handle.asSpreader(long[].class, 2).asCollector(long[].class, 2), f.model);
        };
    }

    public static void main(String[] args) throws Throwable {
        int trees = args.length > 0 ? Integer.parseInt(args[0]) : 40;
        for (int i = 0; i < trees; i++) {
            Tree tree = tree(1 + i % 7);
            for (int call = 0; call < 140; call++) {
                long a = random.nextLong(), b = random.nextLong();
                Check.equal(tree.of(a, b), (long) tree.handle.invokeExact(a, b));
            }
        }
    }
}
