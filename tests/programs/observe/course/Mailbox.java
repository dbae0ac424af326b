import java.util.ArrayDeque;
import java.util.Queue;

public class Mailbox {
    private final Queue<String> letters = new ArrayDeque<>();

    synchronized void put(String letter) {
        letters.add(letter);
        notifyAll();
    }

    synchronized String take() throws InterruptedException {
        while (letters.isEmpty()) wait();
        return letters.remove();
    }

    public static void main(String[] args) throws InterruptedException {
        Mailbox box = new Mailbox();
        Thread reader = Thread.currentThread();
        Thread writer = new Thread(() -> {
            while (reader.getState() != Thread.State.WAITING) nap();
            box.put("hello");
        }, "writer");
        writer.start();
        System.out.println(box.take());
        writer.join();
    }

    static void nap() {
        java.util.concurrent.locks.LockSupport.parkNanos(5_000_000);
    }
}
