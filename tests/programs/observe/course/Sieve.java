public class Sieve {
    public static void main(String[] args) {
        boolean[] composite = new boolean[60];
        for (int p = 2; p < composite.length; p++) {
            if (composite[p]) continue;
            System.out.println(p + " is prime");
            for (int m = p * p; m < composite.length; m += p)
                composite[m] = true;
        }
    }
}
