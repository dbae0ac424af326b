/** A small, correct program, for how many runs -Xexplore makes in a second. */
public class TwoThreads {
    static int count;

    static synchronized void add() {
        count++;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(TwoThreads::add);
        other.start();
        add();
        other.join();
        if (count != 2) throw new AssertionError(count);
    }
}
