// helper
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.LongUnaryOperator;

/**
 * Redefines classes at random, while some threads wait deep in their methods and others run them. The waiting ones take
 * turns, so what they compute depends on the seed alone. All check that a call gets the newest edition, and keeps it.
 */
public class RandomRedefinitions {
    static final int LIVES = 4, TURNS = 24, WAITERS = 4;
    static final String[] SUBJECTS = {"Walk", "Leaf", "Shape", "Square", "Circle", "Note"};
    static final int WALK = 0, LEAF = 1, SHAPE = 2, SQUARE = 3, CIRCLE = 4;

    // ---- The subjects. Each life has a loader of its own, because a class's first versions are inlined differently. ----

    interface SubjectShape {
        default long mix(Worker worker, long x) { return x * 31 + worker.saw(SHAPE, Editions.number()); }

        long grow(Worker worker, long x);
    }

    static class SubjectSquare implements SubjectShape {
        final int side = Editions.number();

        @Override public long grow(Worker worker, long x) { return x + side + worker.saw(SQUARE, Editions.number()); }
    }

    static final class SubjectCircle extends SubjectSquare {
        @Override public long grow(Worker worker, long x) { return super.grow(worker, x) ^ worker.saw(CIRCLE, Editions.number()); }
    }

    /** Its callers may leave out the call while the method is empty, and have nothing else of this class. */
    static final class SubjectNote {
        static void oddNote(Worker worker) { worker.notes++; }
    }

    static final class SubjectLeaf {
        static int edition() { return Editions.number(); }

        static synchronized long locked(long x) { return x + "leaf #".hashCode(); }

        /** No edition changes this one. */
        static long relay(Worker worker, long x) { return x + changing(worker, x); }

        static long changing(Worker worker, long x) { return Editions.number() + worker.step(x) * 7 + Editions.number(); }
    }

    public static final class SubjectWalk implements Walker {
        @Override public long walk(Worker worker, int depth, long x) {
            int edition = worker.saw(WALK, Editions.number());
            SubjectShape shape = (x & 4) == 0 ? new SubjectSquare() : new SubjectCircle();
            LongUnaryOperator twist = y -> y + edition + Editions.number();
            double weight = depth / 4.0;
            for (int i = 0; i < 40; i++) {
                int oldest = worker.installed(LEAF);
                worker.expect(oldest <= SubjectLeaf.edition());
                SubjectNote.oddNote(worker);
                x = twist.applyAsLong(shape.mix(worker, shape.grow(worker, SubjectLeaf.locked(x))));
                try {
                    x += SubjectLeaf.relay(worker, x);
                    if (depth > 0 && i % 16 == 9) x = x * 3 + walk(worker, depth - 1, x);
                } catch (ArithmeticException e) {
                    x += "caught #".hashCode();
                }
                weight += Editions.number();
            }
            worker.expect(edition == Editions.number());
            return x + (long) weight;
        }
    }

    // ---- The threads ----

    public interface Walker {
        long walk(Worker worker, int depth, long x);
    }

    static final class Life extends ClassLoader {
        final AtomicIntegerArray begun = new AtomicIntegerArray(SUBJECTS.length), installed = new AtomicIntegerArray(SUBJECTS.length);
        volatile boolean isOver;

        @Override protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.contains("$Subject")) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            byte[] file = Editions.of(name, 0);
            return defineClass(name, file, 0, file.length);
        }

        Class<?> subject(int index) throws ClassNotFoundException { return loadClass("RandomRedefinitions$Subject" + SUBJECTS[index]); }

        void redefine(int number, int[] indexes) throws Exception {
            Class<?>[] classes = new Class<?>[indexes.length];
            for (int i = 0; i < indexes.length; i++) classes[i] = subject(indexes[i]);
            for (int index : indexes) begun.set(index, number);
            Editions.install(number, classes);
            for (int index : indexes) installed.set(index, number);
        }
    }

    public static final class Worker {
        final Life life;
        final boolean waits;
        final Random random;
        final Semaphore resumed = new Semaphore(0), paused = new Semaphore(0);
        final FutureTask<Long> result = new FutureTask<>(this::work);
        int stepsToPause = 1;
        public long notes;

        Worker(Life life, boolean waits, long seed) {
            this.life = life;
            this.waits = waits;
            random = new Random(seed);
        }

        long work() throws Exception {
            try {
                Walker walker = (Walker) life.subject(WALK).getConstructor().newInstance();
                long x = 0;
                while (!life.isOver) x = walker.walk(this, 3, x);
                return x + notes;
            } finally {
                paused.release(TURNS); // After a failure, the main thread must not wait for this one.
            }
        }

        public int installed(int subject) { return life.installed.get(subject); }

        public void expect(boolean condition) { Check.that(condition, "the right edition"); }

        /** Only a thread that runs freely can be overtaken by a redefinition at the start of a method. */
        public int saw(int subject, int edition) {
            expect(edition <= life.begun.get(subject) && (!waits || edition == installed(subject)));
            return edition;
        }

        public long step(long x) {
            return --stepsToPause > 0 ? x >>> 9 : pause();
        }

        long pause() {
            stepsToPause = 1 + random.nextInt(5000);
            if (waits && !life.isOver) {
                paused.release();
                resumed.acquireUninterruptibly();
            } else {
                Thread.yield();
            }
            long lines = 0;
            for (StackTraceElement frame : new Throwable().getStackTrace())
                if (frame.getClassName().contains("$Subject") && !frame.getMethodName().equals("relay"))
                    lines = lines * 31 + frame.getLineNumber();
            return lines / random.nextInt(3);
        }
    }

    static ThreadFactory virtualThreads() throws Exception {
        if (Runtime.version().feature() < 21) return Thread::new;
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        return (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    }

    static void live(Random random) throws Exception {
        Life life = new Life();
        List<Worker> workers = new ArrayList<>();
        for (int i = 0; i < WAITERS + 2; i++) {
            Worker worker = new Worker(life, i < WAITERS, random.nextLong());
            workers.add(worker);
            (i % 2 == 0 ? new Thread(worker.result) : virtualThreads().newThread(worker.result)).start();
            if (worker.waits) worker.paused.acquire();
        }
        for (int turn = 1; turn <= TURNS; turn++) {
            Worker worker = workers.get(random.nextInt(WAITERS));
            worker.resumed.release();
            worker.paused.acquire();
            life.redefine(turn, random.ints(1 + random.nextInt(3), 0, SUBJECTS.length).toArray());
            if (random.nextInt(8) == 0) System.gc();
        }
        life.isOver = true;
        for (Worker worker : workers) {
            worker.resumed.release();
            long result = worker.result.get();
            if (worker.waits) System.out.println(result);
        }
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(Long.parseLong(args[0]));
        for (int i = 0; i < LIVES; i++) live(random);
    }
}
