/** Lesson 2: the operand stack. */
public class Operands {
    public static void main(String[] args) {
        long result = new Operands().work();
        System.out.println(result);
    }

    long work() {
        int i = 1;
        int j = 2;
        int z = (i + j) * 10;
        long big = z * 1_000_000_000L;
        int after = 7;
        return big + after;
    }
}
