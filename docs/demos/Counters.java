/** Lesson 7: a PC for each thread. */
public class Counters extends Thread {
    public static void main(String[] args)
            throws InterruptedException {
        Thread other = new Counters();
        other.start();
        Thread.sleep(200);
        other.join();
    }

    @Override
    public void run() {
        int sum = 0;
        for (int i = 1; i <= 3; i++) {
            sum += i;
            System.nanoTime();
        }
    }
}
