// helper
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Edits, swaps and reorders jars at random, and damages the class cache. After each change CacheProbe must print the same
 * with the cache as without. The arguments are a seed and a number of rounds; with 0 it only writes the jars.
 */
public class CacheShuffles {
    static final String BASE = "lib/b/Base", RUN = "public static run ()%O";
    static final String CALL = "invokevirtual " + BASE + " m ()%O, areturn";
    static final List<String> NEIGHBOURS = List.of("Base", "Sub", "Other", "Middle", "Constant");
    static Random random;

    static String make(String name) { return "new " + name + ", dup, invokespecial " + name + " <init> ()V, "; }

    static Asm pad(String name, int size, long salt) {
        return new Asm(55, "public lib/pad/" + name).method(RUN, "ldc '" + salt + "x".repeat(size) + ", areturn");
    }

    /** One of the forms that a class may take. The verifier's verdict on the users below depends on which. */
    static Asm neighbour(String name) {
        int form = random.nextInt(8);
        return switch (name) {
            case "Base" -> form == 0 ? new Asm(55, "public abstract interface " + BASE)
                    : new Asm(55, "public " + BASE).constructor().method((form < 4 ? "protected" : "public") + " m ()%O", "ldc 'base, areturn");
            case "Constant" -> new Asm(55, "public lib/a/Constant").method(RUN, "ldc '" + form + ", areturn");
            default -> new Asm(55, "public lib/a/" + name + (form < 2 ? "" : " extends " + BASE)).constructor();
        };
    }

    /** These never change, so they are found in the cache. */
    static List<Asm> users() {
        return List.of(new Asm(55, "public lib/a/Assign").method(RUN, make("lib/a/Sub") + CALL),
                new Asm(55, "public lib/a/Leaf extends lib/a/Middle").method(RUN, make(BASE) + CALL),
                new Asm(49, "public lib/a/Merge").method(RUN,
                        "iconst_0, ifeq other, " + make("lib/a/Sub") + "goto both, other: " + make("lib/a/Other") + "both: " + CALL),
                new Asm(55, "public lib/a/Busy").method("public static synchronized run ()%O", """
                        lconst_0, lstore 0, iconst_0, istore 2
                        again: lload 0, ldc 6364136223846793005L, lmul, lconst_1, ladd, lstore 0
                        ldc 'text, invokevirtual java/lang/Object hashCode ()I, pop
                        iinc 2 1, iload 2, sipush 5000, if_icmplt again
                        lload 0, invokestatic java/lang/Long valueOf (J)Ljava/lang/Long;, areturn"""));
    }

    /** A jar that is written again has the same time, and often the same size. */
    static void write(String file, Map<String, byte[]> classes) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(Path.of(file)))) {
            for (var entry : classes.entrySet()) {
                ZipEntry header = new ZipEntry(entry.getKey() + ".class");
                header.setTime(1_000_000_000_000L);
                zip.putNextEntry(header);
                zip.write(entry.getValue());
            }
        }
        Files.setLastModifiedTime(Path.of(file), FileTime.fromMillis(1_000_000_000_000L));
    }

    static Map<String, byte[]> contents(Stream<Asm> classes) {
        Map<String, byte[]> contents = new TreeMap<>();
        classes.forEach(asm -> contents.put(asm.name, asm.bytes()));
        return contents;
    }

    static void damage(Random random) throws IOException {
        List<Path> files;
        try (Stream<Path> listing = Files.list(Path.of("cache/classes"))) {
            files = listing.sorted().toList();
        }
        for (Path file : files) {
            byte[] bytes = Files.readAllBytes(file);
            int at = random.nextInt(bytes.length + 1), kind = random.nextInt(3);
            if (kind == 0) bytes = java.util.Arrays.copyOf(bytes, at);
            if (kind == 1) java.util.Arrays.fill(bytes, at, Math.min(bytes.length, at + 4096), (byte) 0);
            for (int i = 0; kind == 2 && i < 40 && bytes.length > 0; i++) bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
            Files.write(file, bytes);
        }
    }

    static String probe(String option, String loader, List<String> jars) throws Exception {
        List<String> command = new ArrayList<>(List.of(System.getenv("VM").split(" ")));
        String path = "probe" + (loader == null ? ":" + String.join(":", jars) : "");
        command.addAll(List.of(option, "-XX:+PrintClassCache", "-cp", path, "CacheProbe"));
        if (loader != null) command.addAll(Stream.concat(Stream.of(loader), jars.stream()).toList());
        Process process = new ProcessBuilder(command).redirectError(new java.io.File("errors")).start();
        String output = new String(process.getInputStream().readAllBytes());
        Check.that(process.waitFor() == 0, command + Files.readString(Path.of("errors")));
        return output;
    }

    public static void main(String[] args) throws Exception {
        random = new Random(Long.parseLong(args[0]));
        write("fixed.jar", contents(Stream.concat(users().stream(),
                Stream.iterate(0, i -> i + 1).limit(CacheProbe.PADS).map(i -> pad("P" + i, 1000, i)))));
        write("fresh.jar", contents(Stream.of(pad("Fresh", 1, 0))));
        List<Map<String, byte[]>> changing = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            changing.add(contents(NEIGHBOURS.stream().map(CacheShuffles::neighbour)));
            write(i + ".jar", changing.get(i));
        }
        List<String> jars = new ArrayList<>(List.of("0.jar", "1.jar", "fixed.jar", "fresh.jar"));
        Set<String> outcomes = new HashSet<>();
        int rounds = Integer.parseInt(args[1]), hits = 0;
        for (int round = 0; round < rounds; round++) {
            for (int edits = random.nextInt(4); edits > 0; edits--) {
                Asm edited = neighbour(NEIGHBOURS.get(random.nextInt(NEIGHBOURS.size())));
                changing.get(random.nextInt(2)).put(edited.name, edited.bytes());
            }
            Collections.shuffle(changing, random);
            Collections.shuffle(jars, random);
            for (int i = 0; i < 2; i++) write(i + ".jar", changing.get(i));
            // So much that is new has each run save what it has prepared.
            write("fresh.jar", contents(Stream.of(pad("Fresh", 20_000, round))));
            if (round % 10 == 9) damage(new Random(random.nextLong()));

            String loader = new String[] {null, "url", "bytes"}[random.nextInt(3)];
            String expected = probe("-XX:-UseClassCache", loader, jars);
            Check.equal(expected, probe("-XX:CacheDirectory=cache", loader, jars));
            hits += Files.readString(Path.of("errors")).contains(": 0 of") ? 0 : 1;
            Check.equal(0, new ProcessBuilder("flock", "cache/classes", "true").start().waitFor());
            expected.lines().forEach(line -> outcomes.add(line.replaceFirst(":.*", "")));
        }
        if (rounds == 0) return;
        Check.that(hits > rounds / 2, "the cache was used in " + hits + " rounds");
        for (String user : List.of("Assign", "Leaf", "Merge"))
            Check.that(outcomes.containsAll(List.of(user + " base", user + " java.lang.VerifyError")), user + " both passes and fails");
    }
}
