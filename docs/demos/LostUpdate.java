/** Lesson 13: a lost update. */
public class LostUpdate {
    static int count;

    static void visit() {
        count++;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread ann = new Thread(() -> visit(), "ann");
        Thread bob = new Thread(() -> visit(), "bob");
        ann.start();
        bob.start();
        ann.join();
        bob.join();
        System.out.println(count);
        if (count != 2) System.exit(1);
    }
}
