// helper
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;

/** Exercises JNI through the library that jni.sh builds from jni_cases.c. */
public class JniCases {
    static class Sub extends JniCases {
        @Override
        String describe(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o) {
            return "overridden";
        }
    }

    static class Defined {}

    static class Caf\u00e9 {
        static native int over_loaded(int x);

        static native int over_loaded(long[] x, String y);
    }

    static final List<String> visits = new CopyOnWriteArrayList<>();
    static long sharedLong = 5;
    static Object sharedObject;
    static volatile Object garbage;

    boolean z;
    byte b;
    char c;
    short s;
    int i;
    long j;
    float f;
    double d;
    Object o;

    JniCases() {}

    JniCases(long j) {
        this.j = j;
    }

    String describe(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o) {
        return List.of(z, b, (int) c, s, i, j, f, d, o).toString();
    }

    static float half(float x) {
        return x / 2;
    }

    static void visit() {
        Thread thread = Thread.currentThread();
        visits.add(thread.getName() + " " + thread.isDaemon());
    }

    static native int registered();

    static native void unregister();

    static native int register(String name, String descriptor);

    static native int absent();

    static native boolean dirtyBoolean();

    static native byte dirtyByte();

    static native char dirtyChar();

    static native short dirtyShort();

    static native long tenIntegers(byte a, short b, char c, int d, long e, int f, int g, int h, int i, long j);

    static native double mixed(float a, int b, double c, long d, float e, double f, double g, double h, double i,
            double j, float k, byte l, short m, char n, boolean o);

    static native double few(byte a, float b, short c, double d, char e, int f, long g, int h, int i, float j, long k);

    static native float halve(float x);

    native void setFields();

    native String call(int form);

    static native Object construct(Class<?> type);

    static native Object allocate(Class<?> type);

    static native Class<?> findClass(String name);

    static native Class<?> define(ClassLoader loader, byte[] bytes);

    static native void findMember(Class<?> type, String name, String descriptor);

    native void setBoolean(int bits);

    static native Object reflectAgain(Object member, boolean isField);

    static native Object[] ancestry(Class<?> type);

    static native String strings(String text, int start, int count);

    static native void reverse(int[] array, int mode);

    static native void region(int[] array, int start, int count);

    static native long addInPlace(int[] to, int[] from);

    static native Object[] store(Class<?> component, int index, Object element);

    static native Object walk(int count);

    static native boolean weakDies();

    static native int referenceKinds(Object argument);

    static native void throwThenCall(Class<?> type);

    static native void monitor(Object object, boolean enter);

    static native ByteBuffer alias(Object buffer);

    static native void attachThreads();

    static native void recurse();

    static native int destroyVm();

    static native int askFromOtherThread(Class<?> type);

    /** Its initialiser waits for a native thread that calls it. */
    static class Early {
        static final int ANSWER = askFromOtherThread(Early.class);

        static int answer() {
            return 42;
        }
    }

    static native boolean hasCharacters(Object string);

    static native int version(Thread thread);

    static void binding() {
        Check.fails(UnsatisfiedLinkError.class, "'int JniCases.absent()'", JniCases::absent);
        Check.fails(UnsatisfiedLinkError.class, () -> load("damaged"));
        load("cases");
        Check.equal(1.0, 1.0 + Double.parseDouble("1e-30"));
        Check.equal(42, registered());
        unregister();
        Check.fails(UnsatisfiedLinkError.class, JniCases::registered);
        Check.equal(0, register("absent", "()I"));
        Check.equal(42, absent());
        Check.fails(NoSuchMethodError.class, () -> register("absent", "()V"));
        Check.fails(NoSuchMethodError.class, () -> register("visit", "()V"));
        Check.equal(1, Caf\u00e9.over_loaded(0));
        Check.equal(2, Caf\u00e9.over_loaded(null, null));
    }

    static void load(String library) {
        System.loadLibrary(library);
    }

    static void callingConvention() {
        Check.equal(true, dirtyBoolean());
        Check.equal(-2, dirtyByte());
        Check.equal(0xfffe, dirtyChar());
        Check.equal(-2, dirtyShort());
        Check.equal((3L << 40) + 65535 - 6 + 10,
                tenIntegers((byte) -1, (short) -2, '\uffff', -3, 1L << 40, 1, 2, 3, 4, 2L << 40));
        Check.equal(65535 + 67.75, mixed(1.5f, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11.25f, (byte) -1, (short) 1, '\uffff', true));
        Check.equal(65535 - 0x1p40 + 1.75, few((byte) -1, 0.5f, (short) -2, 1, '\uffff', 3, 4, -5, 1, 0.25f, -1L << 40));
        Check.equal(1.25, halve(2.5f));
        Check.fails(StackOverflowError.class, JniCases::recurse);
    }

    static void members() throws ReflectiveOperationException {
        JniCases plain = new JniCases();
        plain.setFields();
        String values = "[true, -1, 65535, -3, -4, 1099511627776, 1.5, -2.5, text]";
        Check.equal(values, plain.describe(plain.z, plain.b, plain.c, plain.s, plain.i, plain.j, plain.f, plain.d, plain.o));
        Check.equal(6, sharedLong);
        Check.that(sharedObject == plain, "a static field is set");
        for (int form = 0; form < 4; form++) {
            Sub sub = new Sub();
            sub.setFields();
            Check.equal(values, plain.call(form));
            Check.equal(form == 3 ? values : "overridden", sub.call(form));
        }
        Check.equal(-7, ((JniCases) construct(JniCases.class)).j);
        Check.fails(NoSuchMethodError.class, () -> construct(Sub.class));
        Check.fails(NoSuchMethodError.class, "LJniCases;.half(F)F", () -> findMember(JniCases.class, "half", "(F)F"));
        Check.fails(NoSuchMethodError.class, () -> findMember(MethodHandle.class, "invoke", "(I)V"));
        findMember(Runnable.class, "clone", "()Ljava/lang/Object;");
        Check.fails(NoSuchMethodError.class, () -> findMember(Runnable.class, "<init>", "()V"));
        Check.fails(NoSuchFieldError.class, "JniCases$Sub.i J", () -> findMember(Sub.class, "i", "J"));
        plain.setBoolean(2);
        Check.equal(false, plain.z);
        Method method = String.class.getMethod("length");
        Field field = Integer.class.getField("MAX_VALUE");
        for (Object member : List.of(method, field, Object.class.getConstructor()))
            Check.equal(member, reflectAgain(member, member == field));
    }

    static void classes() throws IOException {
        Check.equal(Sub.class, allocate(Sub.class).getClass());
        for (Class<?> type : List.of(Number.class, Runnable.class, int[].class))
            Check.fails(InstantiationException.class, () -> allocate(type));
        Check.equal(Sub[][].class, findClass("[[LJniCases$Sub;"));
        Check.fails(NoClassDefFoundError.class, "no/Such", () -> findClass("no/Such"));
        Check.fails(NoClassDefFoundError.class, () -> findClass("java.lang.String"));
        String refusal = Check.fails(NoClassDefFoundError.class, () -> findClass("n".repeat(65536))).getMessage();
        Check.that(refusal.startsWith("Class name exceeds maximum length of 65535: nnn"), "a long name is refused as such");
        Check.equal(Arrays.asList(Number.class, Object.class.getModule()), Arrays.asList(ancestry(Long.class)));
        Check.equal(null, ancestry(Runnable.class)[0]);
        ClassLoader loader = new ClassLoader(null) {};
        try (InputStream in = JniCases.class.getResourceAsStream("JniCases$Defined.class")) {
            Check.equal(loader, define(loader, in.readAllBytes()).getClassLoader());
        }
        Check.fails(ClassFormatError.class, () -> define(loader, new byte[3]));
    }

    static void stringsAndArrays() {
        Check.equal("5 5 ell ell hello", strings("hello", 1, 3));
        Check.equal("5 13 \0\u20ac \0\u20ac \u00e9\0\u20ac\ud83d\ude00", strings("\u00e9\0\u20ac\ud83d\ude00", 1, 2));
        Check.fails(StringIndexOutOfBoundsException.class, () -> strings("hello", 3, 3));
        Check.that(hasCharacters("") && !hasCharacters(allocate(String.class)), "only a constructed string has characters");
        int[] numbers = {1, 2, 3};
        reverse(numbers, 2);
        Check.equal("[1, 2, 3]", Arrays.toString(numbers));
        reverse(numbers, 0);
        region(numbers, 1, 2);
        region(numbers, 3, 0);
        Check.equal("[3, -2, -1]", Arrays.toString(numbers));
        for (int[] range : new int[][] {{-1, 1}, {0, -1}, {2, 2}, {Integer.MAX_VALUE, 2}})
            Check.fails(ArrayIndexOutOfBoundsException.class, () -> region(numbers, range[0], range[1]));
        Check.equal("[null, x]", Arrays.toString(store(String.class, 1, "x")));
        Check.fails(ArrayStoreException.class, "type mismatch: can not store java.lang.Integer to int[1][]",
                () -> store(int[].class, 1, 1));
        Check.fails(ArrayIndexOutOfBoundsException.class, () -> store(String.class, 2, null));
        Check.equal(77, alias(ByteBuffer.allocateDirect(4).putInt(0, 77)).getInt());
        Check.equal(null, alias(ByteBuffer.allocate(4)));
    }

    static void criticalSections() throws InterruptedException {
        AtomicBoolean done = new AtomicBoolean();
        Thread churner = new Thread(() -> {
            while (!done.get()) garbage = new byte[100_000];
        });
        churner.start();
        for (int round = 0; round < 300; round++) {
            int[] to = new int[10_000], from = new int[10_000];
            Arrays.fill(from, 9_990, 10_000, round);
            addInPlace(to, from);
            Check.equal(20 * round, addInPlace(to, from));
            Check.equal(2 * round, to[9_999]);
        }
        done.set(true);
        churner.join();
    }

    static void referencesAndThreads() {
        if (Runtime.version().feature() >= 21) Check.equal(-1, destroyVm()); // JDK 17's java does not check.
        Check.equal(42, Early.ANSWER);
        Check.equal("first", walk(100_000));
        Check.that(weakDies(), "a weak reference is cleared");
        Check.equal(123, referenceKinds("x"));
        Check.fails(IOException.class, "from C", () -> throwThenCall(IOException.class));
        Check.fails(VirtualMachineError.class, "from C", () -> throwThenCall(VirtualMachineError.class));
        Check.fails(NoSuchMethodError.class, () -> throwThenCall(java.util.EmptyStackException.class));
        Object lock = new Object();
        monitor(lock, true);
        synchronized (lock) {
            monitor(lock, true);
        }
        monitor(lock, false);
        Check.that(Thread.holdsLock(lock), "MonitorEnter outlives its frame");
        monitor(lock, false);
        Check.that(!Thread.holdsLock(lock), "MonitorExit releases");
        Check.fails(IllegalMonitorStateException.class, () -> monitor(lock, false));
        attachThreads();
        Check.equal(List.of("visitor false", "visitor true"), visits);
        synchronized (JniCases.class) {
            visits.clear(); // Detaching has released the monitor that the thread left locked.
        }
    }

    static void newerVersions() throws Exception {
        int java = Runtime.version().feature();
        FutureTask<Integer> task = new FutureTask<>(() -> version(Thread.currentThread()));
        if (java >= 21) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
        else task.run();
        Check.equal(java >= 24 ? 24 : java >= 21 ? 21 : 10, task.get().intValue());
    }

    public static void main(String[] args) throws Exception {
        binding();
        callingConvention();
        members();
        classes();
        stringsAndArrays();
        criticalSections();
        referencesAndThreads();
        newerVersions();
    }
}
