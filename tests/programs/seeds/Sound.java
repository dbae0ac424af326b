// helper
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.Consumer;
import java.util.stream.*;

/** Programs that pass under every schedule, and have no data race. */
public class Sound extends Cases {
    static int plain;
    static volatile boolean ready;
    int value;

    static Sound box() {
        Sound box = new Sound();
        box.value = 7;
        return box;
    }

    /** One thread puts a box somewhere, and another spins until it finds it there. */
    static void handOver(Consumer<Sound> put, Callable<Sound> poll) throws Exception {
        together(() -> put.accept(box()), () -> {
            Sound found;
            while ((found = poll.call()) == null) Thread.onSpinWait();
            require(found.value++ == 7);
        });
    }

    static void queues() throws Exception {
        for (Queue<Sound> queue : List.<Queue<Sound>>of(new ConcurrentLinkedQueue<>(), new ConcurrentLinkedDeque<>(),
                new LinkedBlockingQueue<>(), new ArrayBlockingQueue<>(1), new LinkedTransferQueue<>(),
                new PriorityBlockingQueue<>(1, (a, b) -> 0)))
            handOver(queue::add, queue::poll);
        SynchronousQueue<Sound> meeting = new SynchronousQueue<>();
        together(() -> meeting.put(box()), () -> require(meeting.take().value++ == 7));
    }

    static void mapsAndAtomics() throws Exception {
        for (Map<Integer, Sound> map : List.<Map<Integer, Sound>>of(new ConcurrentHashMap<>(), new Hashtable<>(),
                new ConcurrentSkipListMap<>(), Collections.synchronizedMap(new TreeMap<>())))
            handOver(box -> map.put(1, box), () -> map.get(1));
        List<Sound> list = new CopyOnWriteArrayList<>();
        handOver(list::add, () -> list.isEmpty() ? null : list.get(0));
        AtomicReferenceArray<Sound> array = new AtomicReferenceArray<>(2);
        handOver(box -> array.lazySet(1, box), () -> array.get(1));
        VarHandle elements = MethodHandles.arrayElementVarHandle(Sound[].class);
        Sound[] boxes = new Sound[1];
        handOver(box -> elements.setRelease(boxes, 0, box), () -> (Sound) elements.getAcquire(boxes, 0));
    }

    static void synchronizers() throws Exception {
        CountDownLatch latch = new CountDownLatch(1);
        together(() -> { plain++; latch.countDown(); }, () -> { latch.await(); plain++; });
        Semaphore permit = new Semaphore(1);
        twice(() -> { permit.acquire(); plain++; permit.release(); });
        CyclicBarrier barrier = new CyclicBarrier(2, () -> plain++);
        twice(() -> { barrier.await(); require(plain == 5); });
        Phaser phaser = new Phaser(2);
        together(() -> { plain++; phaser.arrive(); }, () -> { phaser.arriveAndAwaitAdvance(); plain++; });
        Exchanger<Sound> exchanger = new Exchanger<>();
        twice(() -> require(exchanger.exchange(box()).value++ == 7));
        require(plain == 7);
    }

    static void locks() throws Exception {
        ReadWriteLock both = new ReentrantReadWriteLock();
        Work read = () -> { both.readLock().lock(); require(plain % 2 == 0); both.readLock().unlock(); };
        together(read, read, () -> { both.writeLock().lock(); plain++; plain++; both.writeLock().unlock(); });
        StampedLock stamped = new StampedLock();
        together(() -> { long stamp = stamped.writeLock(); plain++; plain++; stamped.unlockWrite(stamp); }, () -> {
            long stamp = stamped.tryOptimisticRead();
            int seen = plain;
            require(!stamped.validate(stamp) || seen % 2 == 0);
        });
        AtomicBoolean taken = new AtomicBoolean();
        twice(() -> { while (!taken.compareAndSet(false, true)) continue; plain++; taken.set(false); });
        require(plain == 6);
    }

    static void waitAndNotify() throws Exception {
        Deque<Sound> queue = new ArrayDeque<>();
        Work take = () -> { synchronized (queue) { while (queue.isEmpty()) queue.wait(); queue.remove().value++; } };
        Work put = () -> { synchronized (queue) { queue.add(box()); queue.notifyAll(); } };
        together(take, take, put, put);
    }

    static void futures() throws Exception {
        ExecutorService pool = Executors.newCachedThreadPool();
        Sound box = box();
        pool.submit(() -> box.value++).get(5, TimeUnit.SECONDS);
        CompletableFuture<Sound> other = CompletableFuture.supplyAsync(Sound::box);
        require(CompletableFuture.runAsync(() -> box.value++, pool).thenCombineAsync(other, (a, b) -> box.value + b.value)
                .get(5, TimeUnit.SECONDS) == 16);
        pool.execute(() -> box.value++);
        pool.shutdown();
        require(pool.awaitTermination(5, TimeUnit.SECONDS) && box.value == 10);
    }

    static void parallelStreams() {
        int[] squares = new int[16];
        IntStream.range(0, 16).parallel().forEach(i -> squares[i] = i * i);
        Map<Boolean, List<Integer>> parts = Arrays.stream(squares).parallel().boxed().collect(Collectors.groupingBy(i -> i % 2 == 0));
        require(parts.get(true).size() == 8 && squares[15] == 225);
    }

    static void endsOfThreads() throws Exception {
        for (Thread thread = start(() -> plain++); thread.isAlive();) Thread.yield();
        for (Thread thread = start(() -> plain++); thread.getState() != Thread.State.TERMINATED;) Thread.sleep(1);
        Thread sleeper = start(() -> {
            try {
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException e) {
                plain++;
            }
        });
        plain++;
        sleeper.interrupt();
        sleeper.join();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> require(plain == 5)));
        start(() -> plain++);
    }

    static void countsThreads() {
        int before = Thread.activeCount();
        start(() -> plain++);
        while (Thread.activeCount() > before) Thread.yield();
        require(plain == 1);
    }

    static class Holder {
        static final Sound BOX = box();
        static int uses = 1;
    }

    static void initialiser() throws Exception {
        twice(() -> require(Holder.BOX.value + Holder.uses == 8));
    }

    /** The library caches views, hashes and much else without a lock. */
    static void onlyReading() throws Exception {
        Map<String, Integer> hashed = new HashMap<>(Map.of("a", 1, "b", 2));
        NavigableMap<String, Integer> sorted = new TreeMap<>(hashed);
        ClassValue<Sound> boxes = new ClassValue<>() {
            protected Sound computeValue(Class<?> type) { return box(); }
        };
        twice(() -> {
            require(hashed.keySet().size() + hashed.values().size() + hashed.entrySet().size() == 6);
            require(sorted.descendingMap().navigableKeySet().size() == 2);
            require(String.format("%d%s", boxes.get(String.class).value, hashed).hashCode() != 0);
            require(new SimpleDateFormat("yyyy", Locale.ROOT).format(new Date(86_400_000L)).equals("1970"));
        });
    }

    static void spinsForSleeper() throws Exception {
        Thread endless = new Thread(() -> { for (int i = 0; ; i++) continue; });
        endless.setDaemon(true);
        start(() -> { Thread.sleep(20); plain = 1; ready = true; });
        while (!ready) continue;
        endless.start();
        together(() -> require(plain == 1));
    }

    static void watchesClock() throws Exception {
        for (long end = System.nanoTime() + 20_000_000; System.nanoTime() < end;) continue;
        for (Instant end = Instant.now().plusMillis(2); Instant.now().isBefore(end);) continue;
    }

    static void timers() throws Exception {
        BlockingQueue<Sound> queue = new LinkedBlockingQueue<>();
        Timer timer = new Timer(true);
        timer.schedule(new TimerTask() {
            public void run() { queue.add(box()); }
        }, 3_600_000, 3_600_000);
        require(queue.poll(59, TimeUnit.MINUTES) == null && queue.poll(2, TimeUnit.MINUTES).value == 7);
    }

    static void cleaner() throws Exception {
        CountDownLatch cleaned = new CountDownLatch(1);
        plain = 1;
        java.lang.ref.Cleaner.create().register(new Object(), () -> { plain++; cleaned.countDown(); });
        while (!cleaned.await(10, TimeUnit.MILLISECONDS)) System.gc();
        require(plain == 2);
    }
}
