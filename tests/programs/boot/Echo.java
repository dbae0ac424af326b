// helper
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/** Prints its arguments. One that starts with "?" is replaced by that property, or by a fact of that name. */
public class Echo {
    public static void main(String[] args) {
        List<String> answers = new ArrayList<>();
        for (String argument : args) answers.add(argument.startsWith("?") ? answer(argument.substring(1)) : argument);
        System.out.println(String.join("|", answers));
    }

    private static String answer(String question) {
        return switch (question) {
            case "assertions" -> Echo.class.desiredAssertionStatus() + "," + java.util.zip.CRC32.class.desiredAssertionStatus();
            case "options" -> String.join(" ", ManagementFactory.getRuntimeMXBean().getInputArguments());
            case "loader" -> Echo.class.getClassLoader() == null ? "boot" : Echo.class.getClassLoader().getName();
            case "open" -> String.valueOf(Object.class.getModule().isOpen("java.lang", Echo.class.getModule()));
            case "modules" -> String.valueOf(ModuleLayer.boot().modules().size());
            default -> String.valueOf(System.getProperty(question));
        };
    }

    /** Main classes that fail, or that end in other ways than by returning. */
    public static class Throws {
        public static void main(String[] args) { throw new IllegalStateException("thrown"); }
    }

    public static class Outlived {
        public static void main(String[] args) {
            Thread main = Thread.currentThread();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.print(" hook")));
            new Thread(() -> {
                try {
                    main.join();
                    System.out.print("joined");
                } catch (InterruptedException unexpected) {
                    throw new AssertionError(unexpected);
                }
            }).start();
        }
    }
}
