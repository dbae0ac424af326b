/** Lesson 7: a PC for each thread. */
public class Counters extends Thread {
    public static void main(String[] args)
            throws InterruptedException {
        Thread other = new Counters();
        other.start();
        State asleep = State.TIMED_WAITING;
        while (other.getState() != asleep) {
            Thread.sleep(50);
        }
        long now = System.nanoTime();
        other.interrupt();
    }

    @Override
    public void run() {
        try {
            Thread.sleep(60_000);
        } catch (InterruptedException e) {
            System.out.println("woken");
        }
    }
}
