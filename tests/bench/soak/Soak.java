import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * usage: Soak SECONDS [PACE]
 *
 * A server and its clients in one process, with class loaders that come and go, threads that start and end, and
 * classes that are redefined.
 * Every answer is checked. It fails if resident memory in the last third is above that in the middle third.
 * Only private memory counts, since the kernel may drop a file's pages at any time, and so hide a leak.
 */
public class Soak {
    static final int CLIENTS = 8, REPORTS = 30, ALLOWED_GROWTH_KB = 1024;
    static final AtomicLong requests = new AtomicLong(), loaders = new AtomicLong(), threads = new AtomicLong();
    /** Each lives until it is replaced, which is long enough to be promoted and to die in the old generation. */
    static final AtomicReferenceArray<int[]> sessions = new AtomicReferenceArray<>(2000);
    static final AtomicReferenceArray<IntFunction<String>> plugins = new AtomicReferenceArray<>(20);

    static void check(Object expected, Object actual) {
        if (!expected.equals(actual)) throw new AssertionError("expected " + expected + " but got " + actual);
    }

    /** Answers with what a plugin says of the first number, and then the numbers in order. */
    static void serve(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
        int[] numbers = Arrays.stream(body.split(",")).mapToInt(Integer::parseInt).toArray();
        int[] session = new int[1000];
        Arrays.fill(session, numbers[0]);
        int[] old = sessions.getAndSet(numbers[0] % sessions.length(), session);
        if (old != null) check((long) old[0] * old.length, Arrays.stream(old).asLongStream().sum());

        String said = plugins.get(numbers[0] % plugins.length()).apply(numbers[0]);
        check(true, Redefiner.Edition.text().startsWith("edition "));
        Arrays.sort(numbers);
        byte[] answer = (said + Arrays.toString(numbers)).getBytes(StandardCharsets.UTF_8);
        if (numbers[0] % 20 == 0) exchange.getResponseHeaders().set("Connection", "close");
        exchange.sendResponseHeaders(200, answer.length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(answer);
        }
    }

    static void request(URI server, Random random) throws IOException {
        List<Integer> numbers = random.ints(1 + random.nextInt(100), 0, 1_000_000).boxed().toList();
        HttpURLConnection connection = (HttpURLConnection) server.toURL().openConnection(Proxy.NO_PROXY);
        connection.setReadTimeout(60_000);
        connection.setDoOutput(true);
        try (OutputStream out = connection.getOutputStream()) {
            out.write(numbers.stream().map(String::valueOf).collect(Collectors.joining(","))
                          .getBytes(StandardCharsets.UTF_8));
        }
        try (InputStream in = connection.getInputStream()) {
            check(expectedOfPlugin(numbers.get(0)) + numbers.stream().sorted().toList(),
                  new String(in.readAllBytes(), StandardCharsets.UTF_8));
        }
        requests.incrementAndGet();
    }

    static String expectedOfPlugin(int number) {
        return "Pair[first=" + (number + 1) + ", second=" + 2 * number + "] " + -number + " " + number % 7;
    }

    /** Defines Plugin0000000 under a name of its own, as the compiler of a scripting language would. */
    static class PluginLoader extends ClassLoader {
        static final String TEMPLATE = "Plugin0000000";
        final String name;

        PluginLoader(long number) {
            super(ClassLoader.getPlatformClassLoader());
            name = String.format("Plugin%07d", number % 10_000_000);
        }

        /** The JDK's own loaders remember each name that they are asked for, so they are not asked for these. */
        @Override
        protected synchronized Class<?> loadClass(String wanted, boolean resolve) throws ClassNotFoundException {
            if (!wanted.startsWith(name)) return super.loadClass(wanted, resolve);
            Class<?> loaded = findLoadedClass(wanted);
            if (loaded != null) return loaded;
            try (InputStream in = Soak.class.getResourceAsStream(wanted.replace(name, TEMPLATE) + ".class")) {
                byte[] bytes = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1)
                                   .replace(TEMPLATE, name).getBytes(StandardCharsets.ISO_8859_1);
                return defineClass(wanted, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(wanted, e);
            }
        }
    }

    @SuppressWarnings("unchecked")
    static void replacePlugin() throws ReflectiveOperationException {
        long number = loaders.getAndIncrement();
        PluginLoader loader = new PluginLoader(number);
        IntFunction<String> plugin = (IntFunction<String>) loader.loadClass(loader.name).getConstructor().newInstance();
        check(loader.name, plugin.toString());
        check(expectedOfPlugin((int) number), plugin.apply((int) number));
        plugins.set((int) (number % plugins.length()), plugin);
    }

    /** The same class files each time, which therefore come from the class cache. */
    @SuppressWarnings("unchecked")
    static void loadAgain(Random random) throws Exception {
        URL[] jar = {Soak.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader())) {
            int number = random.nextInt(1000);
            Object plugin = loader.loadClass(PluginLoader.TEMPLATE).getConstructor().newInstance();
            check(expectedOfPlugin(number), ((IntFunction<String>) plugin).apply(number));
        }
    }

    static int depthOf(int frames) {
        return frames == 0 ? new Throwable().getStackTrace().length : depthOf(frames - 1);
    }

    /** Four threads that use their stacks, share a lock and end. */
    static void startThreads(Random random) throws Exception {
        int frames = random.nextInt(500);
        StringBuffer shared = new StringBuffer();
        List<FutureTask<Integer>> tasks = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            tasks.add(new FutureTask<>(() -> {
                IntStream.range(0, 50).forEach(each -> shared.append('x'));
                return depthOf(frames) - depthOf(0);
            }));
            new Thread(tasks.get(i)).start();
        }
        for (FutureTask<Integer> task : tasks) check(frames, task.get());
        check("x".repeat(200), shared.toString());
        threads.addAndGet(tasks.size());
    }

    interface Step {
        void run(Random random) throws Exception;
    }

    static void repeat(long seed, double timesEachSecond, Step step) {
        Thread thread = new Thread(() -> {
            try {
                for (Random random = new Random(seed);; Thread.sleep((long) (1000 / timesEachSecond))) step.run(random);
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        thread.start();
    }

    static long status(String name) throws IOException {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream()
                          .filter(each -> each.startsWith(name + ":")).findFirst().orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", ""));
    }

    /** Prints a row at each interval, and returns the highest resident size of each. */
    static long[] watch(int seconds) throws Exception {
        long[] resident = new long[REPORTS];
        long start = System.nanoTime(), before = 0;
        System.out.println("seconds   private KB  file KB  requests  loaders  threads  classes unloaded  processor s");
        for (int row = 0; row < REPORTS; row++) {
            do {
                Thread.sleep(200);
                resident[row] = Math.max(resident[row], status("RssAnon"));
            } while (System.nanoTime() - start < (row + 1) * 1_000_000_000L * seconds / REPORTS);
            long steps = requests.get();
            if (seconds / REPORTS >= 10 && steps == before) throw new AssertionError("no request was answered");
            before = steps;
            System.out.printf("%7d %12d %8d %9d %8d %8d %17d %12d%n", (System.nanoTime() - start) / 1_000_000_000,
                              resident[row], status("RssFile"), steps, loaders.get(), threads.get(),
                              ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount(),
                              ProcessHandle.current().info().totalCpuDuration().orElseThrow().toSeconds());
        }
        return resident;
    }

    public static void main(String[] args) throws Exception {
        double pace = args.length > 1 ? Double.parseDouble(args[1]) : 1;
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.http.retryPost", "false");
        System.setProperty("http.maxConnections", String.valueOf(CLIENTS));
        for (int i = 0; i < plugins.length(); i++) replacePlugin();

        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.createContext("/", Soak::serve);
        server.setExecutor(Executors.newFixedThreadPool(4));
        server.start();
        URI address = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
        for (int i = 0; i < CLIENTS; i++) repeat(i, 35 * pace, random -> request(address, random));
        repeat(CLIENTS, 40 * pace, random -> replacePlugin());
        repeat(CLIENTS + 1, 30 * pace, Soak::startThreads);
        repeat(CLIENTS + 2, 10 * pace, Soak::loadAgain);
        repeat(CLIENTS + 3, 5 * pace, random -> Redefiner.redefine(plugins.get(random.nextInt(plugins.length())).getClass()));

        long[] resident = watch(Integer.parseInt(args[0]));
        long middle = Arrays.stream(resident, REPORTS / 3, 2 * REPORTS / 3).max().orElseThrow();
        long last = Arrays.stream(resident, 2 * REPORTS / 3, REPORTS).max().orElseThrow();
        System.out.printf("Every answer was right. Peak private memory: %d KB in the middle third, %d KB in the last.%n",
                          middle, last);
        // Once the VM is dying, redefineClasses returns without doing anything, and the check after it would fail.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {});
        System.exit(last - middle <= ALLOWED_GROWTH_KB ? 0 : 1);
    }
}
