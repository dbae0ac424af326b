import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** JVMS 5.5: what starts an initialisation, in which order it goes, and what follows a failure. */
public class Initialization {
    static final List<String> LOG = new ArrayList<>();

    static int log(String name) {
        LOG.add(name);
        return 1;
    }

    static void logged(String... names) {
        Check.equal(List.of(names), LOG);
        LOG.clear();
    }

    interface Bare { int X = log("Bare"); }
    interface High { int X = log("High"); default void high() { } }
    interface Between extends High { int Y = log("Between"); }
    interface Low extends Between { int Z = log("Low"); default void low() { } }
    interface Alone extends Unused { int X = log("Alone"); }
    interface Unused { int Y = log("Unused"); default void unused() { } }
    static class Parent { static int inherited = log("Parent"); }
    static class Child extends Parent implements Bare, Low { static { log("Child"); } }
    static class Quiet { static { log("Quiet"); } }

    static void order() throws Exception {
        Check.equal(1, new Quiet[1][1].length);
        Class.forName("Initialization$Quiet", false, Initialization.class.getClassLoader());
        logged();
        Check.equal(1, Child.inherited);
        logged("Parent");
        new Child();
        logged("High", "Low", "Child");
        Check.equal(1, Alone.X);
        logged("Alone");
    }

    static class Ping { static int a = Pong.b + 1; }
    static class Pong { static int b = Ping.a + 10; }

    static class Constants {
        static final Object EARLY = Peeker.peek();
        static final String TEXT = "text";
        static final long WIDE = 1L << 40;
        static final byte SMALL = -3;
        static final float REAL = 1.5f;
    }

    static class Peeker {
        static Object peek() {
            try {
                List<Object> values = new ArrayList<>();
                for (String name : List.of("TEXT", "WIDE", "SMALL", "REAL")) values.add(Constants.class.getDeclaredField(name).get(null));
                return values;
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }
    }

    static void recursion() {
        Check.equal(11, Ping.a);
        Check.equal(10, Pong.b);
        Check.equal(List.of("text", 1L << 40, (byte) -3, 1.5f), Constants.EARLY);
    }

    static class Broken { static int value = 1 / (log("Broken") - 1); }
    static class BrokenChild extends Broken { static { log("BrokenChild"); } }
    static class Fatal { static { if (log("Fatal") == 1) throw new InternalError(); } }

    static void failure() {
        Throwable first = Check.fails(ExceptionInInitializerError.class, null, () -> new Broken());
        Check.equal(ArithmeticException.class, first.getCause().getClass());
        Throwable later = Check.fails(NoClassDefFoundError.class, "Could not initialize class Initialization$Broken", () -> Broken.value++);
        Check.equal("java.lang.ExceptionInInitializerError: Exception java.lang.ArithmeticException: / by zero [in thread \"main\"]",
                later.getCause().toString());
        Check.equal("<clinit>", later.getCause().getStackTrace()[0].getMethodName());
        Check.fails(NoClassDefFoundError.class, "Could not initialize class Initialization$Broken", () -> new BrokenChild());
        Check.fails(NoClassDefFoundError.class, "Could not initialize class Initialization$BrokenChild", () -> new BrokenChild());
        Check.fails(InternalError.class, () -> new Fatal());
        later = Check.fails(NoClassDefFoundError.class, () -> new Fatal());
        Check.equal("Exception java.lang.InternalError [in thread \"main\"]", later.getCause().getMessage());
        logged("Broken", "Fatal");
    }

    static final int RACERS = 4;
    static final CountDownLatch ARRIVED = new CountDownLatch(RACERS);

    static class Slow {
        static int value = log("Slow");

        static {
            try {
                ARRIVED.await();
                Thread.sleep(20);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            System.gc(); // Threads that wait for a class hold up no collection.
            value = 2;
        }
    }

    static void race() throws InterruptedException {
        AtomicInteger sum = new AtomicInteger();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < RACERS; i++) threads.add(new Thread(() -> { ARRIVED.countDown(); sum.addAndGet(Slow.value); }));
        synchronized (Slow.class) {
            threads.forEach(Thread::start);
            for (Thread thread : threads) thread.join();
        }
        Check.equal(2 * RACERS, sum.get());
        logged("Slow");
    }

    public static void main(String[] args) throws Exception {
        order();
        recursion();
        failure();
        race();
    }
}
