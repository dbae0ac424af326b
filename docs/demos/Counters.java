/** Lesson 7: each thread has a PC and a stack. */
public class Counters implements Runnable {
    public static void main(String[] args)
            throws InterruptedException {
        Counters job = new Counters();
        Thread left = new Thread(job, "left");
        Thread right = new Thread(job, "right");
        left.start();
        right.start();
        left.join();
        right.join();
    }

    public void run() {
        long start = System.nanoTime();
        for (int i = 0; i < 3; i++) {
            try {
                Thread.sleep(30);
            } catch (InterruptedException e) {
                return;
            }
        }
    }
}
