package rehearsal;

import static rehearsal.Rehearsal.show;

import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;
import java.util.regex.*;
import java.util.stream.*;

/** The language, and the parts of the library that nearly every program uses. */
final class Language {
    private Language() { }

    enum Size { SMALL, LARGE }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Label {
        String value();

        Size size() default Size.SMALL;
    }

    sealed interface Shape permits Circle, Box { }

    record Circle(String name, double radius) implements Shape { }

    record Box(int width, long height, List<String> labels) implements Shape { }

    @Label("bean")
    static class Bean<T extends Comparable<T>> {
        volatile int count;
        Map<String, List<T>> items = new HashMap<>();

        @Label(value = "method", size = Size.LARGE)
        public int add(@Label("parameter") int more) {
            return count += more;
        }
    }

    static void strings() {
        String text = " One,two " + 3 + ' ' + 4L + 0.5 + true;
        show(text.trim().toLowerCase(), text.strip().toUpperCase(Locale.ROOT), text.split(",")[1], text.indexOf("two"));
        show(text.replace(",", ";").substring(1, 4).repeat(2), String.join("/", "a", "b"), text.contains("w"));
        show(new StringBuilder(text).insert(0, 'x').reverse().append(1.5f), text.compareToIgnoreCase("one"));
        show(new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8), "é€".getBytes().length);
        show(text.chars().filter(Character::isLetterOrDigit).count(), text.lines().count(), text.toCharArray().length);
        show(switch (text) { case "a" -> 1; default -> 2; }, switch (Size.valueOf("SMALL")) { case SMALL -> 1; default -> 2; });
        show(System.getProperty("user.dir"), System.getenv("PATH"), Runtime.getRuntime().availableProcessors());
    }

    static void collections() {
        List<String> words = new ArrayList<>(Arrays.asList("one", "two", "three"));
        words.sort(Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
        Map<String, Integer> counts = new LinkedHashMap<>(Map.of("one", 1, "two", 2));
        words.forEach(word -> counts.merge(word, 1, Integer::sum));
        words.removeIf(String::isEmpty);
        Collections.shuffle(words, new Random(1));
        show(new TreeSet<>(counts.keySet()), new PriorityQueue<>(words).poll(), new ArrayDeque<>(words), counts);
        show(new TreeMap<>(counts).headMap("p"), new HashSet<>(words), new LinkedList<>(words), Set.copyOf(words));
        show(Collections.unmodifiableList(words), Collections.synchronizedMap(new WeakHashMap<>(counts)), new Vector<>(words));
        show(EnumSet.allOf(Size.class), new EnumMap<>(Map.of(Size.SMALL, 1)), new BitSet(9), new IdentityHashMap<>(counts));
        Shape shape = new Box(1, 2, words);
        show(shape, shape.hashCode(), shape.equals(new Circle("c", 1)), Objects.hash(words, 1), Collections.max(words));
        int[] numbers = {3, 1, 2};
        Arrays.sort(numbers);
        show(Arrays.toString(numbers), Arrays.binarySearch(numbers, 2), new WeakReference<>(words).get(), Math.random());
    }

    static void streams() {
        List<String> words = List.of("one", "two", "three");
        show(words.stream().filter(word -> !word.isEmpty()).map(String::toUpperCase).distinct().sorted().toList());
        show(words.stream().collect(Collectors.groupingBy(String::length, Collectors.joining(", "))));
        show(words.stream().collect(Collectors.toMap(Function.identity(), String::length)), Optional.of(1).map(n -> n + 1));
        show(IntStream.range(0, 9).boxed().collect(Collectors.toList()).stream().mapToDouble(n -> n).average());
        show(Stream.of(words).flatMap(List::stream).mapToInt(String::length).summaryStatistics().getSum());
        show(words.stream().sorted(Comparator.naturalOrder()).skip(1).limit(1).findFirst());
        show(words.stream().anyMatch(String::isBlank), words.stream().reduce("", String::concat));
        show(words.stream().collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.counting())));
        show(Stream.iterate(1L, n -> n * 2).limit(9).mapToLong(n -> n).max(), Arrays.stream(Size.values()).collect(Collectors.toSet()));
    }

    static void threads() throws Exception {
        ExecutorService pool = Executors.newCachedThreadPool();
        CountDownLatch latch = new CountDownLatch(1);
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
        show(pool.submit(() -> queue.add(1)).get(), queue.take(), pool.invokeAll(List.<Callable<Integer>>of(() -> 1)));
        show(CompletableFuture.supplyAsync(() -> 1, pool).thenApply(n -> n + 1).thenRun(latch::countDown).join());
        latch.await();
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.SECONDS);
        ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);
        timer.schedule(() -> 1, 0, TimeUnit.MILLISECONDS).get();
        timer.shutdownNow();
        for (Lock lock : List.of(new ReentrantLock(), new ReentrantReadWriteLock().readLock())) {
            lock.lock();
            lock.unlock();
        }
        show(new ConcurrentHashMap<String, AtomicLong>().computeIfAbsent("a", key -> new AtomicLong()).incrementAndGet());
        show(ThreadLocal.withInitial(() -> 1).get(), new CopyOnWriteArrayList<>().add(1), new ConcurrentLinkedQueue<>().add(1));
        show(IntStream.range(0, 9).parallel().sum(), ThreadLocalRandom.current().nextInt(6), new Semaphore(1).tryAcquire());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> { }));
    }

    static void errors() {
        try {
            Integer.parseInt("x");
        } catch (NumberFormatException e) {
            new IllegalStateException("text", e).printStackTrace(new PrintWriter(new StringWriter()));
        }
        show(StackWalker.getInstance().walk(frames -> frames.map(StackWalker.StackFrame::getMethodName).toList()).size());
    }

    static void reflection() throws ReflectiveOperationException {
        Class<?> type = Class.forName(Bean.class.getName());
        Object bean = type.getDeclaredConstructor().newInstance();
        Method add = type.getMethod("add", int.class);
        for (int i = 0; i < 20; i++) {
            add.invoke(bean, i);
        }
        for (Field field : type.getDeclaredFields()) {
            field.setAccessible(true);
            field.set(bean, field.get(bean));
            show(field.getGenericType(), Modifier.toString(field.getModifiers()));
        }
        show(type.getAnnotation(Label.class).value(), add.getAnnotations()[0], add.getParameterAnnotations().length);
        show(type.getSimpleName(), type.getPackage(), type.getTypeParameters()[0].getBounds()[0], add, add.getParameters()[0]);
        show(Box.class.getRecordComponents()[0].getAccessor(), Size.class.getEnumConstants()[0], Array.newInstance(type, 1));
        InvocationHandler handler = (proxy, method, arguments) -> null;
        ((Runnable) Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {Runnable.class}, handler)).run();
        for (Class<?> each : List.of(String.class, ArrayList.class, ConcurrentHashMap.class, Stream.class)) {
            for (Method method : each.getMethods()) {
                show(method.getGenericReturnType(), method.getAnnotations().length, method.getParameterTypes().length);
            }
        }
    }

    static void handles() throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle add = lookup.findVirtual(Bean.class, "add", MethodType.methodType(int.class, int.class));
        VarHandle count = lookup.findVarHandle(Bean.class, "count", int.class);
        Bean<String> bean = new Bean<>();
        try {
            show((int) add.invokeExact(bean, 1), add.bindTo(bean).invoke(1), add.invokeWithArguments(bean, 2));
            show(MethodHandles.insertArguments(add, 1, 1).invoke(bean), count.compareAndSet(bean, 0, 1));
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** Enough work on text and collections to show which of their methods are hot, and how. */
    static void work(String[] texts) throws IOException {
        Map<String, List<Integer>> index = new HashMap<>();
        Pattern word = Pattern.compile("[A-Za-z_]\\w*");
        try (PrintWriter out = new PrintWriter(new OutputStreamWriter(new ByteArrayOutputStream(), StandardCharsets.UTF_8))) {
            for (String text : texts) {
                BufferedReader reader = new BufferedReader(new InputStreamReader(new ByteArrayInputStream(text.getBytes())));
                int number = 0;
                for (String line; (line = reader.readLine()) != null; number++) {
                    for (Matcher found = word.matcher(line); found.find();) {
                        index.computeIfAbsent(found.group().toLowerCase(), key -> new ArrayList<>()).add(number);
                    }
                    out.println(String.format("%4d %s", number, line.trim().replace('.', '/')));
                }
            }
            new TreeMap<>(index).forEach((key, lines) -> out.println(key + lines));
        }
    }
}
