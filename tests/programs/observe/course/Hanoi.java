import java.util.ArrayDeque;
import java.util.Deque;

public class Hanoi {
    static int moves;

    static void move(int n, Deque<Integer> from, Deque<Integer> to, Deque<Integer> spare) {
        if (n == 0) return;
        move(n - 1, from, spare, to);
        to.push(from.pop());
        moves++;
        move(n - 1, spare, to, from);
    }

    public static void main(String[] args) {
        Deque<Integer> a = new ArrayDeque<>(), b = new ArrayDeque<>(), c = new ArrayDeque<>();
        for (int disk = 4; disk > 0; disk--) a.push(disk);
        move(4, a, c, b);
        System.out.println(moves + " " + c);
    }
}
