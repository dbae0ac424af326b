/** The program that docs/ci.md tests. */
public class Main {
    static int greatestCommonDivisor(int a, int b) {
        return b == 0 ? a : greatestCommonDivisor(b, a % b);
    }

    public static void main(String[] args) {
        System.out.println("gcd(12, 18) = " + greatestCommonDivisor(12, 18));
    }
}
