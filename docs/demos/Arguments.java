/** Lesson 3: arguments become the callee's locals. */
public class Arguments {
    public static void main(String[] args) {
        int count = 5;
        int[] box = {5};
        int sum = 100 + change(count, box, 2L);
        System.out.println(count + " " + box[0] + " " + sum);
    }

    static int change(int n, int[] cell, long step) {
        n += step;
        cell[0] += step;
        return n;
    }
}
