import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

public class Philosophers {
    static final ReentrantLock[] forks = {new ReentrantLock(), new ReentrantLock(), new ReentrantLock()};
    static final CountDownLatch seated = new CountDownLatch(3);

    static void dine(int seat) {
        forks[seat].lock();
        seated.countDown();
        try {
            seated.await();
        } catch (InterruptedException e) {
            return;
        }
        forks[(seat + 1) % 3].lock();
    }

    public static void main(String[] args) {
        Thread[] diners = new Thread[3];
        for (int i = 0; i < 3; i++) {
            int seat = i;
            diners[i] = new Thread(() -> dine(seat), "diner " + i);
            diners[i].setDaemon(true);
            diners[i].start();
        }
        for (int i = 0; i < 3; i++)
            while (!forks[i].hasQueuedThreads() || diners[(i + 2) % 3].getState() != Thread.State.WAITING)
                LockSupport.parkNanos(20_000_000);
        System.out.println("nobody eats");
    }
}
