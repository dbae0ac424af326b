/** Lesson 5: two ways out of a method. */
public class Returns {
    public static void main(String[] args) {
        System.out.println(share(6, 3));
        System.out.println(share(6, 0));
    }

    static int share(int cakes, int people) {
        try {
            return divide(cakes, people);
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    static int divide(int a, int b) {
        return a / b;
    }
}
