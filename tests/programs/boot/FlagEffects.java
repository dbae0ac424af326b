// helper
import java.util.Arrays;
import java.util.function.Supplier;

/** Says whether exceptions have traces, whether those show a lambda's class, and whether 1000 is cached. */
public class FlagEffects {
    public static void main(String[] args) {
        if (args.length > 0) {
            if (overflows() && overflows()) System.out.println("caught twice in " + ProcessHandle.current().pid());
            return;
        }
        Supplier<Throwable> maker = () -> new Throwable();
        StackTraceElement[] trace = maker.get().getStackTrace();
        boolean hidden = Arrays.stream(trace).anyMatch(frame -> frame.getClassName().contains("$$Lambda"));
        System.out.println((trace.length > 0) + " " + hidden + " " + (Integer.valueOf(1000) == Integer.valueOf(1000)));
    }

    static boolean overflows() {
        try {
            return new long[50_000_000].length == 0;
        } catch (OutOfMemoryError full) {
            return true;
        }
    }
}
