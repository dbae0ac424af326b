/** Lesson 6: the frame stack has a size. */
public class Overflow {
    static int depth;

    public static void main(String[] args) {
        try {
            small();
        } catch (StackOverflowError e) {
            System.out.println(depth + " small frames");
        }
        depth = 0;
        large(1, 2, 3);
    }

    static void small() {
        depth++;
        small();
    }

    static void large(long a, long b, long c) {
        depth++;
        large(a, b, c);
    }
}
