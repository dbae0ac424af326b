// cjvm only
// flags: -Xss64k
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A lock that is used at the very end of the stack is neither damaged nor left held. */
public class OverflowInLocks {
    static int uses, overflows;

    static void pad(int frames, Lock lock) {
        if (frames > 0) {
            pad(frames - 1, lock);
            return;
        }
        lock.lock();
        try {
            uses++;
        } finally {
            lock.unlock();
        }
    }

    /** Uses the lock at each of the last depths, on the way back from an overflow. */
    static int dive(Lock lock) {
        int height;
        try {
            height = dive(lock) + 1;
        } catch (StackOverflowError expected) {
            height = 0;
        }
        for (int frames = 0; height < 20 && frames < 4; frames++) {
            try {
                pad(frames, lock);
            } catch (StackOverflowError expected) {
                overflows++;
            }
        }
        return height;
    }

    static void check(Lock lock, Lock rival) throws Exception {
        pad(0, lock);
        uses = overflows = 0;
        for (int round = 0; round < 3; round++) dive(lock);
        Check.that(uses > 0 && overflows > 0, "the end of the stack was reached");
        Crew.start(() -> Check.that(rival.tryLock(), lock + " is free")).finish();
    }

    /** A second reader is counted first, and then recorded in a ThreadLocal, which takes more frames. */
    static void checkSecondReader() throws Exception {
        ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
        Crew.start(lock.readLock()::lock).finish();
        check(lock.readLock(), lock.readLock());
        Check.equal(2, lock.getReadLockCount());
    }

    public static void main(String[] args) throws Exception {
        checkSecondReader();
        for (boolean fair : new boolean[] {false, true}) {
            Lock plain = new ReentrantLock(fair);
            check(plain, plain);
            ReentrantReadWriteLock read = new ReentrantReadWriteLock(fair), write = new ReentrantReadWriteLock(fair);
            check(read.readLock(), read.writeLock());
            check(write.writeLock(), write.writeLock());
        }
    }
}
