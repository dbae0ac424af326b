// flags: -Xss256k
// jdk: 25-
/** A class whose initialiser found the stack full says so whenever it is used again. */
public class DeepInitializer {
    static class Lost {
        static int value = descend(50);
    }

    static int descend(int depth) { return depth == 0 ? 0 : descend(depth - 1) + 1; }

    /** Tries at every depth from the deepest up, until there is room to report the failure. */
    private static int useAtTheBottom() {
        try {
            return useAtTheBottom();
        } catch (StackOverflowError error) {
            return Lost.value;
        }
    }

    public static void main(String[] args) throws ClassNotFoundException {
        Class.forName("DeepInitializer$Lost", false, DeepInitializer.class.getClassLoader()).getDeclaredFields();
        Check.fails(NoClassDefFoundError.class, DeepInitializer::useAtTheBottom);
        Throwable cause = Check.fails(NoClassDefFoundError.class, () -> descend(Lost.value)).getCause();
        Check.that(String.valueOf(cause).contains("java.lang.StackOverflowError"), "the cause is " + cause);
    }
}
