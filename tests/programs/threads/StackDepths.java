// helper
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Prints the depth that a recursion reaches, for stack-sizes.sh. */
public class StackDepths {
    static int depth;

    static void dive() {
        depth++;
        dive();
    }

    /** On JDK 17 each level goes through C, until the JDK generates an accessor. */
    static void reflect() throws ReflectiveOperationException {
        depth++;
        Method method = StackDepths.class.getDeclaredMethod("reflect");
        method.invoke(null);
    }

    static int measure() {
        depth = 0;
        Check.equal(1024, Check.fails(StackOverflowError.class, StackDepths::dive).getStackTrace().length);
        return depth;
    }

    static void inThread(long size) throws Exception {
        Crew.start(task -> new Thread(null, task, "deep", size), () -> System.out.println(measure())).finish();
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "main" -> System.out.println(measure());
            case "thread" -> inThread(Long.parseLong(args[1]));
            case "reflect" -> {
                Throwable thrown = Check.fails(InvocationTargetException.class, StackDepths::reflect);
                while (thrown.getCause() != null) thrown = thrown.getCause();
                Check.equal(StackOverflowError.class, thrown.getClass());
                System.out.println(depth);
            }
            default -> dive();
        }
    }
}
