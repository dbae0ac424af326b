// helper
import java.text.SimpleDateFormat;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.IntStream;

/** Programs that fail under some schedules. A comment "races" marks the line of a data race. */
public class Faulty extends Cases {
    static Object instance;
    static int low, high;
    static volatile int counter;
    static volatile boolean stopped;

    static void lazySingleton() throws Exception {
        Set<Object> seen = ConcurrentHashMap.newKeySet();
        twice(() -> seen.add(instance == null ? instance = new Object() : instance)); // races
        require(seen.size() == 1);
    }

    static void tornPair() throws Exception {
        together(() -> { low = 1; high = 1; }, () -> require(low <= high)); // races
    }

    static void sharedElement() throws Exception {
        long[] totals = new long[8];
        twice(() -> totals[5] += 2); // races
        require(totals[5] == 4);
    }

    static void sharedMap() throws Exception {
        Map<Integer, Integer> map = new HashMap<>();
        together(() -> map.put(1, 1), () -> map.put(17, 2)); // races
        require(map.size() == 2 && map.containsKey(1) && map.containsKey(17));
    }

    static void sharedBuilder() throws Exception {
        StringBuilder text = new StringBuilder();
        twice(() -> text.append("ab")); // races
        require(text.length() == 4);
    }

    static void sharedDateFormat() throws Exception {
        SimpleDateFormat format = new SimpleDateFormat("yyyy", Locale.ROOT);
        Date early = new Date(86_400_000L), late = new Date(1_000_000_000_000L);
        together(() -> require(format.format(early).equals("1970")), () -> format.format(late)); // races
    }

    static void listInParallelStream() {
        List<Integer> list = new ArrayList<>();
        IntStream.range(0, 4).boxed().parallel().forEach(i -> list.add(i)); // races
        require(list.size() == 4);
    }

    static void copiedArray() throws Exception {
        int[] shared = {0, 0}, ones = {1, 1};
        together(() -> System.arraycopy(ones, 0, shared, 0, 2), () -> require(shared[0] == shared[1])); // races
    }

    static void twoLocksForOneField() throws Exception {
        Object one = new Object(), other = new Object();
        together(() -> { synchronized (one) { low++; } }, () -> { synchronized (other) { low++; } }); // races
        require(low == 2);
    }

    static void volatileIncrement() throws Exception {
        twice(() -> counter++);
        require(counter == 2);
    }

    static void getThenSet() throws Exception {
        AtomicInteger stock = new AtomicInteger(1);
        twice(() -> { if (stock.get() > 0) stock.decrementAndGet(); });
        require(stock.get() == 0);
    }

    static void missedNotify() throws Exception {
        Object signal = new Object();
        together(() -> { if (!stopped) synchronized (signal) { signal.wait(); } },
                 () -> { stopped = true; synchronized (signal) { signal.notifyAll(); } });
    }

    static void ifForWhile() throws Exception {
        Deque<Integer> queue = new ArrayDeque<>();
        Work take = () -> { synchronized (queue) { if (queue.isEmpty()) queue.wait(); queue.remove(); } };
        Work put = () -> { synchronized (queue) { queue.add(1); queue.notifyAll(); } };
        together(take, take, put, put);
    }

    static void philosophers() throws Exception {
        Lock[] forks = {new ReentrantLock(), new ReentrantLock(), new ReentrantLock()};
        together(IntStream.range(0, 3).mapToObj(i -> (Work) () -> {
            forks[i].lock();
            forks[(i + 1) % 3].lock();
            forks[(i + 1) % 3].unlock();
            forks[i].unlock();
        }).toArray(Work[]::new));
    }

    static class Hen {
        static final Object EGG = new Egg();
    }

    static class Egg {
        static {
            counter++;
            new Hen();
        }
    }

    static void initialiserCycle() throws Exception {
        together(Hen::new, Egg::new);
    }

    static void submitAfterShutdown() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        together(() -> { if (!pool.isShutdown()) pool.execute(() -> { }); }, pool::shutdown);
    }

    static void shortTimeout() throws Exception {
        CompletableFuture.supplyAsync(() -> 1).get(100, TimeUnit.MILLISECONDS);
    }

    static void timesItself() throws Exception {
        long start = System.nanoTime();
        Thread.sleep(10);
        require(System.nanoTime() - start < 100_000_000);
    }

    static void oneOfManyIsHalfDone() throws Exception {
        Work[] works = new Work[21];
        Arrays.fill(works, (Work) () -> { counter = 1; stopped = true; });
        works[20] = () -> require(counter == 0 || stopped);
        together(works);
    }

    static void fourExactSwitches() throws Exception {
        together(() -> { counter = 1; if (counter == 2) { counter = 3; require(counter != 4); } },
                 () -> { if (counter == 1) { counter = 2; if (counter == 3) counter = 4; } });
    }

    static void exitStatus() throws Exception {
        start(() -> stopped = true);
        System.exit(stopped ? 3 : 0);
    }
}
