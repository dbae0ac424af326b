/** Lesson 6: the stack has a size. */
public class Overflow {
    static int depth;

    public static void main(String[] args) {
        try {
            small();
        } catch (StackOverflowError e) {
            System.out.println(depth);
        }
        depth = 0;
        large(1, 2);
    }

    static void small() {
        depth++;
        small();
    }

    static void large(long a, long b) {
        depth++;
        large(a, b);
    }
}
