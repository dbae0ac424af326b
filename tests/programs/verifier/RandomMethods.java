// helper
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * usage: RandomMethods write|run|run-disturbed FOLDER FIRST_SEED COUNT
 *
 * Writes a program of random methods for each seed, or runs them and prints a hash of all that each method
 * computed and threw. A program is a class G, its interface Face, some classes that initialise late, and a
 * subclass H. H is first loaded halfway through the run, when calls of the methods that it overrides may have
 * been inlined. A disturbed run is in a virtual thread that yields, where there are such, while another
 * thread stops it for collections.
 */
public final class RandomMethods implements Opcodes {
    private static final int CALLEES = 24, ENTRIES = 8, ROUNDS = Integer.getInteger("rounds", 6);
    private static long hash;
    private static boolean oldVersion, disturbed;
    private static int pauses;
    public static boolean subclassing;

    // ---- What the generated code calls ----

    public static void mix(long value) { hash = (hash ^ value ^ hash >>> 29) * 0x9E3779B97F4A7C15L + 1; }

    public static void mix(int value) { mix((long) value); }

    public static void mix(float value) { mix(Float.floatToIntBits(value)); }

    public static void mix(double value) { mix(Double.doubleToLongBits(value)); }

    public static void mix(Object value) {
        if (value instanceof int[] ints) mix(Arrays.hashCode(ints));
        else if (value instanceof byte[] bytes) mix(Arrays.hashCode(bytes));
        else if (value instanceof char[] chars) mix(Arrays.hashCode(chars));
        else if (value instanceof double[] doubles) mix(Arrays.hashCode(doubles));
        else if (value instanceof float[] floats) mix(Arrays.hashCode(floats));
        else if (value instanceof long[] longs) mix(Arrays.hashCode(longs));
        else if (value instanceof Object[] objects) mix(Arrays.hashCode(objects));
        else mix(value == null ? -1 : value.hashCode());
    }

    public static void pause() { if (disturbed && ++pauses % 8 == 0) Thread.yield(); }

    public static RuntimeException failure() { return new IllegalStateException(); }

    public static void caught(Throwable thrown) {
        mix(thrown.getClass().getName());
        if (thrown instanceof ExceptionInInitializerError || thrown instanceof NoClassDefFoundError) return;
        if (!(thrown instanceof RuntimeException)) throw new AssertionError(thrown);
        // A failed cast names a loader by its hash. In a copy of a subroutine, cjvm may know more of a null than java.
        if (!(thrown instanceof ClassCastException) && !oldVersion) mix(thrown.getMessage());
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getMethodName().startsWith("invoke")) break;
            mix(frame.getMethodName());
            mix(frame.getLineNumber());
        }
    }

    // ---- Writing ----

    private static Asm skeleton(int version) {
        Asm g = new Asm(version, "public G implements Face");
        StringBuilder statics = new StringBuilder(), fields = new StringBuilder();
        for (char type : MethodGenerator.FIELDS.toCharArray()) {
            String descriptor = " " + MethodGenerator.typeOf(type);
            g.field("field" + type + descriptor).field("static static" + type + descriptor).field("static final final" + type + descriptor);
            g.field("volatile volatile" + type + descriptor);
            String value = switch (type) {
                case 'J' -> "ldc 81985529216486895L";
                case 'F' -> "ldc 2.5f";
                case 'D' -> "ldc -7.25d";
                case 'G' -> "invokestatic G make ()LG;";
                case 'a', 'b', 'c', 'd', 'f', 'k' -> "iconst_4, newarray " + MethodGenerator.typeOf(type).getElementType().getClassName();
                case 'r' -> "iconst_4, anewarray G";
                default -> "iconst_1";
            };
            statics.append(value + ", putstatic G final" + type + descriptor + "," + value + ", putstatic G static" + type + descriptor + ",");
            for (String kind : Character.isLowerCase(type) ? List.of("field", "volatile") : List.<String>of())
                fields.append("aload 0, getstatic G final" + type + descriptor + ", putfield G " + kind + type + descriptor + ",");
        }
        String begin = "aload 0, invokespecial java/lang/Object <init> ()V, aload 0, aload 0, putfield G fieldG LG;,"
                + "aload 0, aload 0, putfield G volatileG LG;,";
        return g.method("static <clinit> ()V", statics + "return")
                .method("<init> ()V", begin + fields + "return")
                .method("<init> (I)V", begin + "aload 0, iload 1, putfield G fieldI I, return")
                .method("static make ()LG;", "getstatic RandomMethods subclassing Z, ifeq plain, invokestatic H make ()LG;, areturn,"
                        + "plain: new G, dup, invokespecial G <init> ()V, areturn")
                .method("public hashCode ()I", "aload 0, getfield G fieldI I, aload 0, getfield G fieldJ J, l2i, ixor, ireturn");
    }

    /** Its initialiser runs an entry, which may use the class in turn. The first class fails if that throws. */
    private static Asm lateClass(int version, int n) {
        String name = "Late" + n, value = name + " value I";
        return new Asm(version, name).constructor().field("static value I")
                .method("static next ()I", "getstatic " + value + ", iconst_1, iadd, dup, putstatic " + value + ", ireturn")
                .method("static <clinit> ()V", (n == 0 ? "" : "try start end end,") + "start: iconst_1, lconst_1, dconst_1, invokestatic G entry"
                        + n + " (IJD)J, l2i, putstatic " + value + ", return" + (n == 0 ? "" : ", end: return"));
    }

    private static int writeMethod(Asm owner, int access, MethodGenerator.Callee method, int size, Random random,
            List<MethodGenerator.Callee> callees, int version) {
        MethodVisitor out = owner.writer.visitMethod(access, method.name(), method.descriptor(), null, null);
        if (owner.name.equals("H")) { // Asm would merge an H with a G into an Object.
            out.visitVarInsn(ALOAD, 0);
            out.visitTypeInsn(CHECKCAST, "G");
            out.visitVarInsn(ASTORE, 0);
        }
        return new MethodGenerator(random, out, callees, version < V1_6).write(method, size);
    }

    private static void write(Path folder, long seed) throws IOException {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        int version = oldVersion ? V1_5 : V11;
        Asm g = skeleton(version), face = new Asm(version, "public abstract interface Face");
        Asm h = new Asm(version, "H extends G").constructor()
                .method("static make ()LG;", "new H, dup, invokespecial H <init> ()V, areturn");
        List<MethodGenerator.Callee> callees = new ArrayList<>();
        for (int n = 0; n < CALLEES; n++) {
            int opcode = new int[] {INVOKESTATIC, INVOKESTATIC, INVOKEVIRTUAL, INVOKEVIRTUAL, INVOKEINTERFACE}[random.nextInt(5)];
            StringBuilder parameters = new StringBuilder(opcode == INVOKESTATIC ? "" : "G");
            for (int count = random.nextInt(5); count > 0; count--) parameters.append(any(random, MethodGenerator.TYPES));
            MethodGenerator.Callee method = new MethodGenerator.Callee(opcode, "callee" + n, parameters.toString(),
                    any(random, MethodGenerator.RESULTS), 0);
            int access = ACC_PUBLIC | (opcode == INVOKESTATIC ? ACC_STATIC : 0) | (random.nextInt(10) == 0 ? ACC_SYNCHRONIZED : 0);
            int cost = writeMethod(g, access, method, random.nextInt(n % 4 == 3 ? 20 : 5), random, callees, version);
            if (opcode != INVOKESTATIC && random.nextBoolean())
                cost = Math.max(cost, writeMethod(h, access, method, random.nextInt(6), random, callees, version));
            if (opcode == INVOKEINTERFACE) face.method("public abstract " + method.name() + " " + method.descriptor(), null);
            callees.add(new MethodGenerator.Callee(opcode, method.name(), method.parameters(), method.result(), cost));
        }
        for (int n = 0; n < ENTRIES; n++)
            writeMethod(g, ACC_PUBLIC | ACC_STATIC, new MethodGenerator.Callee(INVOKESTATIC, "entry" + n, "IJD", 'J', 0),
                    10 + random.nextInt(70), random, callees, version);
        List<Asm> classes = new ArrayList<>(List.of(g, face, h));
        for (int n = 0; n < MethodGenerator.LATE_CLASSES; n++) classes.add(lateClass(version, n));
        for (Asm each : classes) Files.write(folder.resolve(seed + each.name + ".class"), each.bytes());
    }

    private static char any(Random random, String types) { return types.charAt(random.nextInt(types.length())); }

    // ---- Running ----

    private static void run(Path folder, long seed) throws ReflectiveOperationException {
        subclassing = false;
        Class<?> g = new ClassLoader() {
            @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
                try {
                    byte[] bytes = Files.readAllBytes(folder.resolve(seed + name + ".class"));
                    return defineClass(name, bytes, 0, bytes.length);
                } catch (IOException e) {
                    throw new ClassNotFoundException(name, e);
                }
            }
        }.loadClass("G");
        StringBuilder report = new StringBuilder();
        for (int round = 0; round < ROUNDS; round++) {
            subclassing = round >= ROUNDS / 2 && round % 2 == 1;
            for (int n = 0; n < ENTRIES; n++) {
                Method entry = g.getMethod("entry" + n, int.class, long.class, double.class);
                hash = 0;
                try {
                    mix(entry.invoke(null, round * 3 - 2, (long) (round - 1) << 31, round / 3.0));
                } catch (InvocationTargetException e) {
                    caught(e.getCause());
                }
                report.append("seed ").append(seed).append(" round ").append(round).append(" entry").append(n).append(' ').append(hash).append('\n');
            }
        }
        System.out.print(report);
    }

    private static void collectOften() {
        for (;;) {
            System.gc();
            LockSupport.parkNanos(2_000_000);
        }
    }

    private static void runDisturbed(Callable<?> task) throws Exception {
        disturbed = true;
        Thread collector = new Thread(RandomMethods::collectOften);
        collector.setDaemon(true);
        collector.start();
        FutureTask<?> future = new FutureTask<>(task);
        if (Runtime.version().feature() < 21) future.run();
        else Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, future);
        future.get();
    }

    public static void main(String[] args) throws Exception {
        long first = Long.parseLong(args[2]), end = first + Long.parseLong(args[3]);
        Callable<?> task = () -> {
            for (long seed = first; seed < end; seed++) {
                oldVersion = seed % 3 == 0;
                if (args[0].equals("write")) write(Path.of(args[1]), seed);
                else run(Path.of(args[1]), seed);
            }
            return null;
        };
        if (args[0].equals("run-disturbed")) runDisturbed(task);
        else task.call();
    }
}
