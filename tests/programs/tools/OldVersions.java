// helper
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.instrument.ClassDefinition;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** What frames, stack traces, reflection, method handles and lambdas from before a redefinition see after it. */
public class OldVersions {
    static final boolean IS_CJVM = System.getProperty("java.vm.name").contains("cjvm");
    static final int EDITIONS = 9; // Some last as long as their class, and the rest can be freed.

    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag {
        String value() default "default #";
    }

    @Tag("class #")
    static class Tagged {
        @Tag("field #") public int field;

        @Tag("constructor #") Tagged() {}

        @Tag("method #") public void method(@Tag("parameter #") int parameter) {}
    }

    static final class Heir extends Tagged {}

    static class Subject {
        static int plain() { return Editions.number(); }

        int virtual() { return Editions.number(); }

        static <T> T around(Callable<T> inside) throws Exception {
            T result = inside.call();
            seenAfterCall = Editions.number();
            return result;
        }

        /** Nothing after the call has been resolved or linked when the frame becomes an old one. */
        static Supplier<String> linkAfter(Callable<?> inside) throws Exception {
            inside.call();
            String captured = "frame #" + ", " + Subject.class.getSimpleName().length();
            IntSupplier reference = Subject::plain;
            return () -> captured + ", body " + Editions.number() + ", reference " + reference.getAsInt();
        }
    }

    static int seenAfterCall;

    static Object install(int number) throws Exception {
        Editions.install(number, Subject.class);
        System.gc();
        return null;
    }

    static List<Integer> editionsIn(StackTraceElement[] trace) {
        List<Integer> editions = new ArrayList<>();
        for (StackTraceElement frame : trace)
            if (frame.getMethodName().equals("around")) editions.add(Math.floorDiv(frame.getLineNumber(), 1000));
        return editions;
    }

    /** Has a frame of each edition on the stack. */
    static Throwable traceWithin(int number, Throwable early) throws Exception {
        if (number == EDITIONS) {
            List<Integer> expected = List.of(8, 7, 6, 5, 4, 3, 2, 1, 0);
            Check.equal(expected, editionsIn(new Throwable().getStackTrace()));
            Check.equal(expected, editionsIn(Thread.currentThread().getStackTrace()));
            checkRightOrUnknown(StackWalker.getInstance().walk(
                    frames -> frames.map(StackWalker.StackFrame::toStackTraceElement).toArray(StackTraceElement[]::new)));
            Check.equal(expected.subList(3, EDITIONS), editionsIn(early.getStackTrace()));
            return new Throwable();
        }
        Throwable late = Subject.around(() -> {
            Throwable trace = number == 5 ? new Throwable() : early;
            install(number + 1);
            return traceWithin(number + 1, trace);
        });
        Check.equal(number, seenAfterCall);
        return late;
    }

    static void checkRightOrUnknown(StackTraceElement[] trace) {
        List<Integer> editions = editionsIn(trace);
        Check.equal(EDITIONS, editions.size());
        for (int i = 0; i < EDITIONS; i++)
            Check.that(editions.get(i) == -1 || editions.get(i) == EDITIONS - 1 - i, "the line that ran, or none: " + editions);
    }

    static void stackTraces() throws Exception {
        Throwable late = traceWithin(0, null);
        install(0);
        checkRightOrUnknown(late.getStackTrace());
    }

    static List<AnnotatedElement> members() throws Exception {
        Method method = Heir.class.getMethod("method", int.class);
        return List.of(Heir.class.getField("field"), Tagged.class.getDeclaredConstructor(), method, method.getParameters()[0]);
    }

    static void checkTags(int number, List<AnnotatedElement> members) {
        Check.equal("[field #, constructor #, method #, parameter #]".replace("#", "" + number),
                    members.stream().map(member -> member.getAnnotation(Tag.class).value()).toList().toString());
    }

    static void annotations() throws Exception {
        List<List<AnnotatedElement>> unread = new ArrayList<>();
        for (int number = 0; number < EDITIONS; number++) {
            Editions.install(number, Tagged.class, Tag.class);
            checkTags(number, members());
            Check.equal("class " + number, Tagged.class.getAnnotation(Tag.class).value());
            Check.equal("default " + number, Tag.class.getMethod("value").getDefaultValue());
            Editions.install(number, Tagged.class); // Otherwise the next members would share what these have parsed.
            unread.add(members());
        }
        System.gc();
        for (int number = 0; number < EDITIONS; number++) checkTags(number, unread.get(number));
    }

    static final MethodHandle CONSTANT = find();

    static MethodHandle find() {
        try {
            return MethodHandles.lookup().findStatic(Subject.class, "plain", MethodType.methodType(int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void handles() throws Throwable {
        MethodHandle virtual = MethodHandles.lookup().findVirtual(Subject.class, "virtual", MethodType.methodType(int.class));
        MethodHandle bound = virtual.bindTo(new Subject());
        Method reflected = Subject.class.getDeclaredMethod("plain");
        IntSupplier reference = Subject::plain;
        for (int number = 0; number < EDITIONS; number++) {
            install(number);
            for (int i = 0; i < (IS_CJVM ? 3000 : 3); i++) { // What java compiles of these calls can keep an old body.
                Check.equal(number, (int) CONSTANT.invokeExact());
                Check.equal(number, (int) virtual.invokeExact(new Subject()));
                Check.equal(number, (int) bound.invokeExact());
                Check.equal(number, reference.getAsInt());
                Check.equal(number, reflected.invoke(null));
            }
            MethodHandleInfo info = MethodHandles.lookup().revealDirect(CONSTANT);
            Check.equal(reflected, info.reflectAs(Method.class, MethodHandles.lookup()));
        }
    }

    static void lambdas() throws Exception {
        List<Supplier<String>> lambdas = new ArrayList<>();
        install(0);
        for (int number = 1; number <= EDITIONS; number++) {
            int next = number;
            lambdas.add(Subject.linkAfter(() -> install(next)));
        }
        install(42);
        for (int i = 0; i < EDITIONS; i++) Check.equal("frame " + i + ", 7, body 42, reference 42", lambdas.get(i).get());
    }

    /** The script's limit on metaspace has room for a few hundred of these versions. One old frame outlives them all. */
    static void freeing(int count) throws Exception {
        byte[][] files = new byte[7][];
        for (int i = 0; i < files.length; i++) files[i] = Editions.of(Subject.class.getName(), i + 1);
        install(99);
        Subject.around(() -> {
            for (int i = 0; i < count; i++) {
                Editions.vm.redefineClasses(new ClassDefinition(Subject.class, files[i % files.length]));
                Check.equal(i % files.length + 1, Subject.around(Subject::plain));
            }
            return null;
        });
        Check.equal(99, seenAfterCall);
    }

    /** The constants of annotations are kept for good, but each only once. */
    static void manyAnnotations(int count) throws Exception {
        for (int number = 0; number < count; number++) {
            Editions.install(number, Tagged.class);
            checkTags(number, members());
        }
    }

    public static void main(String[] args) throws Throwable {
        if (args.length > 0) {
            freeing(Integer.parseInt(args[0]));
            manyAnnotations(Integer.parseInt(args[0]) / 10);
            return;
        }
        stackTraces();
        handles();
        annotations();
        lambdas();
    }
}
