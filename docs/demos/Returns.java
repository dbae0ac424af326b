/** Lesson 5: two ways out. */
public class Returns {
    public static void main(String[] args) {
        System.out.println(share(6, 3));
        System.out.println(share(6, 0));
    }

    static int share(int pies, int kids) {
        try {
            return divide(pies, kids);
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    static int divide(int a, int b) {
        return a / b;
    }
}
