import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.function.IntUnaryOperator;

/** Prints the processor time of one workload: microseconds for its first round, and nanoseconds for each later one. */
public class InvokeWork {
    record Pair(int number, String text) { }

    static final class Handles {
        static final MethodHandle ADD;
        static final VarHandle COUNT;

        static {
            try {
                ADD = MethodHandles.lookup().findStatic(InvokeWork.class, "add", methodType(int.class, int.class, int.class));
                COUNT = MethodHandles.lookup().findVarHandle(InvokeWork.class, "count", int.class);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }
    }

    int count;
    Method method;
    Field field;
    MethodHandle tree;

    static int add(int a, int b) { return a + b; }

    static IntUnaryOperator adder(int a) { return b -> a + b; }

    void run(String workload, int rounds) throws Throwable {
        switch (workload) {
            case "lambda" -> { for (int i = 0; i < rounds; i++) count = adder(i).applyAsInt(count); }
            case "concatenation" -> { for (int i = 0; i < rounds; i++) count += (workload + " number " + i + '.').length(); }
            case "record" -> { for (int i = 0; i < rounds; i++) count += new Pair(i, workload).hashCode(); }
            case "var-handle" -> { for (int i = 0; i < rounds; i++) Handles.COUNT.compareAndSet(this, i, i + 1); }
            case "constant-handle" -> { for (int i = 0; i < rounds; i++) count = (int) Handles.ADD.invokeExact(count, i); }
            case "handle-tree" -> {
                if (tree == null) tree = MethodHandles.filterArguments(Handles.ADD, 1, MethodHandles.insertArguments(Handles.ADD, 0, 1));
                for (int i = 0; i < rounds; i++) count = (int) tree.invokeExact(count, i);
            }
            case "method-invoke" -> {
                if (method == null) method = InvokeWork.class.getDeclaredMethod("add", int.class, int.class);
                for (int i = 0; i < rounds; i++) count = (Integer) method.invoke(null, count, i);
            }
            case "field-get" -> {
                if (field == null) field = InvokeWork.class.getDeclaredField("count");
                for (int i = 0; i < rounds; i++) count = field.getInt(this) + i;
            }
            default -> throw new IllegalArgumentException(workload);
        }
    }

    public static void main(String[] args) throws Throwable {
        int rounds = 300_000;
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        InvokeWork work = new InvokeWork();
        long start = clock.getCurrentThreadCpuTime();
        work.run(args[0], 1);
        long first = clock.getCurrentThreadCpuTime() - start;
        work.run(args[0], rounds / 10);
        start = clock.getCurrentThreadCpuTime();
        work.run(args[0], rounds);
        System.out.println(first / 1000 + " " + (double) (clock.getCurrentThreadCpuTime() - start) / rounds);
    }
}
