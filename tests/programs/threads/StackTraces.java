import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** What Throwable and StackWalker see. */
public class StackTraces {
    static class Custom extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    static class Callee {
        static Class<?> caller() {
            return StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass();
        }
    }

    static <T> T below(int depth, Supplier<T> bottom) {
        return depth == 0 ? bottom.get() : below(depth - 1, bottom);
    }

    static List<String> names(Throwable throwable) {
        return Arrays.stream(throwable.getStackTrace()).map(StackTraceElement::getMethodName).toList();
    }

    static List<StackFrame> walk() {
        return StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).walk(frames -> frames.toList());
    }

    static void throwables() {
        Throwable made = below(1, Custom::new);
        Check.equal(List.of("below", "below", "throwables", "main"), names(made));
        Check.equal("StackTraces.below(StackTraces.java:21)", made.getStackTrace()[0].toString());
        Check.equal("app", made.getStackTrace()[0].getClassLoaderName());
        Check.equal(List.of("throwables", "main"), names(made.fillInStackTrace()));
        Check.equal(303, below(300, Custom::new).getStackTrace().length);
        Check.equal(1024, below(1500, Custom::new).getStackTrace().length);
        StackTraceElement top = Check.fails(IllegalMonitorStateException.class, made::notify).getStackTrace()[0];
        Check.equal("java.base/java.lang.Object.notify(Native Method)", top.toString());
    }

    static void walkers() throws ReflectiveOperationException {
        List<StackFrame> frames = below(70, StackTraces::walk);
        Check.equal(74, frames.size());
        Check.equal("walk", frames.get(0).getMethodName());
        StackFrame frame = frames.get(40);
        Check.equal(StackTraces.class, frame.getDeclaringClass());
        Check.equal(MethodType.methodType(Object.class, int.class, Supplier.class), frame.getMethodType());
        Check.equal(21, frame.getLineNumber());
        Check.equal(17, frame.getByteCodeIndex());
        Check.equal(StackTraces.class, Callee.caller());
        Check.equal(StackTraces.class, Callee.class.getDeclaredMethod("caller").invoke(null));
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        throwables();
        walkers();
    }
}
