import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.math.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Not for a course: programs on which a page could easily say what is not so. The argument names one. */
public class Awkward {
    static List<Object> kept = new ArrayList<>();
    static Object latest;

    static class Item implements Runnable {
        int number;
        Item next;

        Item(int number, Item next) {
            this.number = number;
            this.next = next;
        }

        public void run() {}
    }

    static class Late {
        static int size = 21;

        static int twice(int n) {
            return 2 * n;
        }
    }

    static class Later {
        static long stamp = 1;
    }

    static class Latest {
        static int unused = 1;

        static int three(int n) {
            return 3;
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "holders" -> holders();
            case "long" -> longList();
            case "garbage" -> garbage();
            case "words" -> words();
            case "collections" -> collections();
            case "values" -> values();
            case "inner" -> new Awkward().inner();
            case "entering" -> entering();
            case "condition" -> condition();
            case "halt" -> Runtime.getRuntime().halt(4);
            case "virtual" -> virtual();
            case "large" -> large();
            default -> racing();
        }
    }

    /** A test looks at the step at which this is called. */
    static void look(Object... unused) {}

    static void holders() {
        for (int i = 0; i < 300; i++) kept.add(new Item(i, null));
        Thread listener = new Thread(new Item(1000, null));
        SoftReference<Item> soft = new SoftReference<>(new Item(1001, null));
        WeakReference<Item> weak = new WeakReference<>(new Item(1002, null));
        new Item(1003, null);
        Item both = new Item(1004, null);
        latest = new Item(1005, both);
        new ArrayList<>(List.of(new Item(1006, null), new Item(1007, null))).forEach(item -> look());
        look();
    }

    static void longList() {
        Item head = new Item(0, null), tail = head;
        for (int i = 0; i < 14000; i++) tail = tail.next = new Item(i, null);
        for (int i = 0; i < 20000; i++) latest = head;
        look();
    }

    static void garbage() {
        Item counter = new Item(0, null);
        for (int i = 0; i < 17000; i++) {
            new Item(i, null);
            if (i < 500) counter.number++;
        }
        System.gc();
    }

    static void words() {
        StringBuilder sb = new StringBuilder("abc");
        sb.reverse();
        sb.setCharAt(0, 'X');
        long count = List.of(1, 2, 3, 4).stream().filter(n -> n > 1).count();
        int one = 1;
        if (one == 0) {}
        int size = Late.size;
        Later.stamp = 5;
        Latest.three(8);
        switch (size) {
            case 1, 1000 -> look();
            default -> latest = sb;
        }
        Thread.currentThread().setName("renamed");
        look();
    }

    /** Prints each as it iterates. */
    static void collections() {
        List<Integer> numbers = List.of(50, 3, 17, 4, 1000);
        Map<Integer, String> names = Map.of(50, "a", 3, "b", 19, "c");
        Deque<Integer> ring = new ArrayDeque<>(numbers);
        ring.addFirst(ring.removeLast());
        ring.addFirst(8);
        Stack<Integer> stack = new Stack<>();
        stack.addAll(numbers);
        Map<DayOfWeek, Integer> days = new EnumMap<>(Map.of(DayOfWeek.SUNDAY, 7));
        days.put(DayOfWeek.TUESDAY, null);
        Object[] all = {
            new ArrayList<>(numbers), new ArrayList<>(), new LinkedList<>(numbers), stack, ring, new PriorityQueue<>(numbers),
            Arrays.asList(1, null), numbers, List.of(1), List.of(1, 2), Set.of(1), new CopyOnWriteArrayList<>(numbers),
            new ArrayBlockingQueue<>(9, false, numbers), new LinkedBlockingQueue<>(numbers), new HashSet<>(numbers),
            new LinkedHashSet<>(numbers), new TreeSet<>(numbers), new HashMap<>(names), new HashMap<>(), new LinkedHashMap<>(names),
            new TreeMap<>(names), new ConcurrentHashMap<>(names), Map.of(1, "a"), Collections.unmodifiableList(numbers),
            Collections.synchronizedMap(new TreeMap<>(names)),
            days, EnumSet.of(DayOfWeek.FRIDAY, DayOfWeek.MONDAY), BitSet.valueOf(new long[] {-1L << 62, 5}),
            new HashMap<>(names).keySet(), new LinkedHashMap<>(names).keySet(), new TreeMap<>(names).keySet(),
            new TreeMap<>(names).values(), new ArrayList<>(numbers).subList(1, 4).subList(1, 3),
            Set.copyOf(numbers), names, new Hashtable<>(names),
        };
        for (Object each : all) System.out.println(each);
        look(all);
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) LockSupport.parkNanos(2_000_000);
    }

    static synchronized void guarded() {}

    static void entering() throws InterruptedException {
        Thread other = new Thread(Awkward::guarded, "other");
        synchronized (Awkward.class) {
            other.start();
            await(other, Thread.State.BLOCKED);
            LockSupport.parkNanos(50_000_000);
            look();
        }
        other.join();
    }

    static void condition() throws InterruptedException {
        BlockingQueue<String> queue = new ArrayBlockingQueue<>(1);
        Thread main = Thread.currentThread();
        new Thread(() -> {
            await(main, Thread.State.WAITING);
            look();
            queue.add("x");
        }, "other").start();
        queue.take();
    }

    static void virtual() throws Exception {
        ReentrantLock lock = new ReentrantLock();
        Runnable task = () -> {
            lock.lock();
            latest = new Item(1, null);
            lock.unlock();
        };
        lock.lock();
        Thread other = (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
        await(other, Thread.State.WAITING);
        look();
        lock.unlock();
        other.join();
    }

    static void large() {
        int a0 = 0, a1 = 1, a2 = 2, a3 = 3, a4 = 4, a5 = 5, a6 = 6, a7 = 7, a8 = 8, a9 = 9;
        int b0 = 0, b1 = 1, b2 = 2, b3 = 3, b4 = 4, b5 = 5, b6 = 6, b7 = 7, b8 = 8, b9 = 9;
        int c0 = 0, c1 = 1, c2 = 2, c3 = 3, c4 = 4, c5 = 5, c6 = 6, c7 = 7, c8 = 8, c9 = 9;
        Item head = null;
        for (int i = 0; i < 200; i++) head = new Item(i, head);
        c9 = 99;
        a0 = 99;
    }

    /** Prints each that has a spelling. */
    static void values() {
        BigInteger large = BigInteger.valueOf(-7).pow(41);
        Object[] all = {
            large, BigInteger.ZERO, new BigDecimal("19.90"), new BigDecimal("-0.005"), new BigDecimal(0),
            new BigDecimal(large, 3), LocalDate.of(2020, 2, 29),
        };
        for (Object each : all) System.out.println(each);
        look(all);
        Semaphore unchanging = new Semaphore(2);
        look(unchanging, new CountDownLatch(3), new TreeMap<>(Map.of("a", 1)).entrySet().iterator().next());
        look();
    }

    class Node implements Comparable<Node> {
        Node left, right, parent;

        public int compareTo(Node other) {
            String sentence = "A string that is far too long for one line";
            return sentence.length();
        }
    }

    void inner() {
        Node root = new Node();
        root.left = new Node();
        root.left.parent = root;
        Comparable<Node> comparable = root;
        comparable.compareTo(root.left);
    }

    static int hits;

    static void racing() throws InterruptedException {
        Item shared = new Item(0, null);
        int[] cells = new int[2];
        Runnable task = () -> {
            for (int i = 0; i < 10; i++) {
                hits = i;
                shared.number += hits;
                cells[i & 1]++;
                synchronized (shared) {
                    shared.next = new Item(hits++, shared.next);
                }
                guarded();
            }
        };
        Thread other = new Thread(task, "other");
        other.start();
        task.run();
        other.join();
    }
}
