/** Lesson 3: arguments become locals. */
public class Arguments {
    public static void main(String[] args) {
        int count = 5;
        int[] box = {5};
        int sum = 100 + bump(count, box);
        System.out.println(count);
        System.out.println(box[0]);
    }

    static int bump(int n, int[] cell) {
        n++;
        cell[0]++;
        return n;
    }
}
