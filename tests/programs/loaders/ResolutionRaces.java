import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/** JVMS 5.4.3: when one thread finds a class and another fails to, both get the outcome that came first. */
public class ResolutionRaces {
    /** Refuses the first request for Wanted and grants the second, both at the same moment. */
    static class Fickle extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        final AtomicInteger requests = new AtomicInteger();
        final Class<?> user, wanted;

        Fickle(byte[] userFile, Class<?> wanted) {
            this.wanted = wanted;
            user = defineClass("User", userFile, 0, userFile.length);
        }

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.equals("Wanted")) return super.loadClass(name);
            LinkageError refusal = new LinkageError("refused");
            boolean first = requests.incrementAndGet() == 1;
            while (requests.get() < 2) Thread.yield();
            if (first) throw refusal;
            return wanted;
        }
    }

    static boolean succeeds(Class<?> user) {
        try {
            Asm.call(user, "run");
            return true;
        } catch (LinkageError e) {
            Check.equal("refused", e.getMessage());
            return false;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Class<?> wanted = new Asm(55, "public Wanted").load();
        byte[] userFile = new Asm(55, "public User").method("public static run ()V", "new Wanted, pop, return").bytes();
        for (int round = 0; round < 1000; round++) {
            Class<?> user = new Fickle(userFile, wanted).user;
            FutureTask<Boolean> other = new FutureTask<>(() -> succeeds(user));
            new Thread(other).start();
            boolean outcome = succeeds(user);
            Check.equal(outcome, other.get());
            Check.equal(outcome, succeeds(user));
        }
    }
}
