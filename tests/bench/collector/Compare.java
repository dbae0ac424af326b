import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs Workload on cjvm and on SerialGC, reads their -Xlog:gc, and prints tables: {@code Compare CJVM MEGABYTES...}. */
public final class Compare {
    private static final List<String> SHAPES = List.of("trees", "lists", "arrays", "threads");
    private static final Pattern PAUSE = Pattern.compile("Pause (Young|Full) \\((.*)\\) \\d+M->.* ([\\d.]+)ms");
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s+(\\d+) kB");
    private static final int RUNS = Integer.getInteger("runs", 3);
    private static final List<String> SERIAL =
            List.of(System.getProperty("java.home") + "/bin/java", "-Xint", "-XX:+UseSerialGC");

    private static final List<String> misses = new ArrayList<>();

    /** Milliseconds and megabytes. All that System.gc() does counts as a full pause. */
    private record Run(double minor, double full, double medianMinorAtEnd, double resident) {
        double total() {
            return minor + full;
        }
    }

    private static Run parse(String output) {
        double minor = 0, full = 0;
        List<Double> sinceFull = new ArrayList<>();
        for (Matcher pause = PAUSE.matcher(output); pause.find();) {
            double millis = Double.parseDouble(pause.group(3));
            if (pause.group(1).equals("Young") && !pause.group(2).equals("System.gc()")) {
                minor += millis;
                sinceFull.add(millis);
            } else {
                full += millis;
                sinceFull.clear();
            }
        }
        Matcher peak = PEAK.matcher(output);
        if (!peak.find()) throw new IllegalStateException("the workload did not finish:\n" + output);
        sinceFull.sort(null);
        double median = sinceFull.isEmpty() ? 0 : sinceFull.get(sinceFull.size() / 2);
        return new Run(minor, full, median, Long.parseLong(peak.group(1)) / 1024.0);
    }

    /** The run with the median total pause. */
    private static Run run(List<String> vm, String shape, int live, int heap, int young) throws IOException {
        List<String> command = new ArrayList<>(vm);
        command.addAll(List.of("-Xms" + heap + "m", "-Xmx" + heap + "m", "-Xmn" + young + "m", "-Xlog:gc", "-cp",
                System.getProperty("java.class.path"), "Workload", shape, Integer.toString(live)));
        List<Run> runs = new ArrayList<>();
        for (int i = 0; i < RUNS; i++) {
            Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
            runs.add(parse(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8)));
        }
        runs.sort((a, b) -> Double.compare(a.total(), b.total()));
        return runs.get(RUNS / 2);
    }

    private static void expect(boolean holds, String what) {
        if (!holds) misses.add(what);
    }

    /** Returns cjvm's total pause over SerialGC's. */
    private static double compare(String cjvm, String shape, int live) throws IOException {
        int heap = 2 * live + 12, young = heap / 3;
        Run ours = run(List.of(cjvm), shape, live, heap, young), theirs = run(SERIAL, shape, live, heap, young);
        double ratio = ours.total() / theirs.total(), bound = heap * 1.05 + 16;
        System.out.printf(Locale.ROOT, "| %s | %d | %.1f / %.1f | %.1f / %.1f | %.2f | %.0f / %.0f |%n", shape, live,
                ours.minor(), theirs.minor(), ours.full(), theirs.full(), ratio, ours.resident(), bound);
        String name = shape + " at " + live + " MB: ";
        expect(ours.minor() <= theirs.minor(), name + "minor pauses are slower");
        expect(ours.full() <= theirs.full(), name + "full pauses are slower");
        expect(ours.resident() <= bound, name + "too much is resident");
        return ratio;
    }

    private static void compareIdle(String cjvm, List<Integer> sizes) throws IOException {
        System.out.println("\n| Untouched old generation, MB | Median minor pause, ms: cjvm / SerialGC |\n| --- | --- |");
        double first = 0;
        for (int live : sizes) {
            int young = 10, heap = live + live / 4 + 2 * young;
            double ours = run(List.of(cjvm), "idle", live, heap, young).medianMinorAtEnd();
            double theirs = run(SERIAL, "idle", live, heap, young).medianMinorAtEnd();
            System.out.printf(Locale.ROOT, "| %d | %.3f / %.3f |%n", live, ours, theirs);
            if (first == 0) first = ours;
            expect(ours <= first + 0.01, "a minor pause grows with " + live + " MB of old generation");
        }
    }

    public static void main(String[] args) throws IOException {
        List<Integer> sizes = List.of(args).subList(1, args.length).stream().map(Integer::valueOf).toList();
        System.out.println("| Shape | Live, MB | Minor pauses, ms: cjvm / SerialGC | Full pauses, ms | Ratio of totals "
                + "| Peak resident / bound, MB |\n| --- | --- | --- | --- | --- | --- |");
        double logarithms = 0;
        for (int live : sizes)
            for (String shape : SHAPES) logarithms += Math.log(compare(args[0], shape, live));
        double mean = Math.exp(logarithms / (sizes.size() * SHAPES.size()));
        System.out.printf(Locale.ROOT, "%nGeometric mean of the ratios: %.2f%n", mean);
        expect(mean <= 0.5, "the total pause is more than half of SerialGC's");
        compareIdle(args[0], sizes);
        for (String miss : misses) System.out.println("MISSED: " + miss);
        System.exit(misses.isEmpty() ? 0 : 1);
    }
}
