/** Lesson 1: calls push frames. */
public class Frames {
    public static void main(String[] args) {
        first();
        System.out.println("done");
    }

    static void first() {
        second();
        second();
    }

    static void second() {
        int answer = third();
    }

    static int third() {
        return 42;
    }
}
