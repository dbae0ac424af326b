public class Factorial {
    static long factorial(int n) {
        if (n <= 1) return 1;
        return n * factorial(n - 1);
    }

    public static void main(String[] args) {
        long result = factorial(6);
        System.out.println("6! = " + result);
    }
}
