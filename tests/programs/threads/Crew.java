// helper
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.function.BooleanSupplier;

/** Threads whose failures fail the test. */
final class Crew {
    interface Worker {
        void run(int index) throws Exception;
    }

    interface Job {
        void run() throws Exception;
    }

    record Member(Thread thread, FutureTask<Void> outcome) {
        void finish() throws InterruptedException, ExecutionException {
            outcome.get();
            thread.join();
        }

        Member reach(Thread.State state) throws InterruptedException {
            until(() -> thread.getState() == state || outcome.isDone(), thread + " to be " + state);
            return this;
        }
    }

    /** Daemons, so that a failed test does not hang. */
    static final ThreadFactory PLATFORM = task -> {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    };

    private Crew() { }

    static Member start(ThreadFactory factory, Job job) {
        FutureTask<Void> outcome = new FutureTask<>(() -> {
            job.run();
            return null;
        });
        Thread thread = factory.newThread(outcome);
        thread.start();
        return new Member(thread, outcome);
    }

    static Member start(Job job) {
        return start(PLATFORM, job);
    }

    static void run(ThreadFactory factory, int count, Worker worker) throws InterruptedException, ExecutionException {
        List<Member> members = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int index = i;
            members.add(start(factory, () -> worker.run(index)));
        }
        for (Member member : members) member.finish();
    }

    static void run(int count, Worker worker) throws InterruptedException, ExecutionException {
        run(PLATFORM, count, worker);
    }

    static void until(BooleanSupplier condition, String what) throws InterruptedException {
        for (int i = 0; !condition.getAsBoolean(); i++) {
            Check.that(i < 60_000, "gave up waiting for " + what);
            Thread.sleep(1);
        }
    }
}
