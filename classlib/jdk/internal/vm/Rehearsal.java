package jdk.internal.vm;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.SecureClassLoader;
import java.text.MessageFormat;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Scanner;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sun.launcher.LauncherHelper;

/**
 * What small programs do, the most usual first. It is run while a snapshot is made, only to learn which classes and
 * methods belong close together: see src/snapshot/rehearsal.c. It writes no file.
 */
public final class Rehearsal {
    private Rehearsal() { }

    /** For the launcher to find. */
    public static void main(String[] args) { }

    static void perform() throws Exception {
        launch();
        collections();
        text();
        files();
        threads();
        time();
    }

    private static void launch() throws Exception {
        byte[] manifest = "Manifest-Version: 1.0\n".getBytes(StandardCharsets.UTF_8);
        new Manifest(new ByteArrayInputStream(manifest)).getMainAttributes().getValue("Main-Class");
        URL location = new File("/").toURI().toURL();
        new SecureClassLoader(null) {
            {
                try {
                    defineClass("Empty", new byte[0], 0, 0, new CodeSource(location, (CodeSigner[]) null));
                } catch (ClassFormatError expected) {
                    // Only the way here matters.
                }
            }
        };
        ClassLoader.getSystemClassLoader().loadClass("java.lang.Object");
        LauncherHelper.checkAndLoadMain(true, 1, Rehearsal.class.getName());
        System.out.println("text");
        System.out.println(1);
        Thread thread = new Thread(null, null, "rehearsal");
        thread.start();
        thread.join();
    }

    private static void collections() {
        List<String> words = new ArrayList<>(Arrays.asList("one", "two", "three"));
        words.sort(Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
        Map<String, Integer> counts = new LinkedHashMap<>(Map.of("one", 1, "two", 2));
        words.forEach(word -> counts.merge(word, 1, Integer::sum));
        show(new TreeSet<>(counts.keySet()), new PriorityQueue<>(words).poll(), new ArrayDeque<>(words), counts);
        show(words.stream().filter(word -> !word.isEmpty()).map(String::toUpperCase).distinct().sorted().toList());
        show(words.stream().collect(Collectors.groupingBy(String::length, Collectors.joining(", "))));
        show(words.stream().collect(Collectors.toMap(word -> word, String::length)), Optional.of(1).map(n -> n + 1));
        show(IntStream.range(0, 9).boxed().collect(Collectors.toList()).stream().mapToDouble(n -> n).average());
        show(Stream.of(words).flatMap(List::stream).mapToInt(String::length).sum(), new Random().nextInt(6));
    }

    private static void text() {
        show(Double.parseDouble("1.5e3"), 0.1f, Long.toHexString(Long.parseLong("12")), " a,b".trim().split(",").length);
        show(Pattern.compile("(\\w+)\\s*=\\s*([0-9a-f]{1,4}|.*?)$").matcher("key = 1f").replaceAll("$2"));
        System.out.printf("%s %5d %.2f %x%n", "text", 1, 1.5, 255);
        show(new Scanner("1 two\n").nextInt(), BigInteger.TEN.pow(30).mod(BigInteger.valueOf(7)));
        show(new BigDecimal("1.25").add(BigDecimal.ONE).divide(BigDecimal.valueOf(3), MathContext.DECIMAL64));
        new IllegalStateException().printStackTrace(new PrintWriter(new StringWriter()));
    }

    private static void files() throws IOException {
        Path release = Path.of(System.getProperty("java.home")).resolve("release").toAbsolutePath();
        show(Files.exists(release), Files.size(release), Files.readString(release), Files.readAllLines(release));
        try (BufferedReader reader = new BufferedReader(new FileReader(release.toFile()));
                Stream<Path> tree = Files.walk(release.getParent(), 1);
                PrintWriter writer = new PrintWriter(Files.newBufferedWriter(Path.of("/dev/null")))) {
            writer.println(reader.readLine() + tree.count());
        }
    }

    private static void threads() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        show(pool.submit(() -> 1).get(), CompletableFuture.supplyAsync(() -> 1, pool).thenApply(n -> n + 1).join());
        pool.shutdown();
    }

    private static void time() {
        show(Duration.between(Instant.EPOCH, Instant.now()), LocalDate.parse("2000-01-31").plusMonths(1));
        show(ZonedDateTime.now().format(DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss")));
        show(new SimpleDateFormat("yyyy-MM-dd").format(new Date()), MessageFormat.format("{0} {1}", "text", 1));
        System.getLogger("rehearsal").log(System.Logger.Level.INFO, "text");
    }

    private static void show(Object... values) {
        System.out.println(Arrays.toString(values));
    }
}
