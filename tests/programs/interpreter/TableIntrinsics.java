import java.io.IOException;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import java.util.zip.*;

/** The intrinsics that hash, look up and sort, against lists and plain loops on seeded input. */
public class TableIntrinsics {
    static final Random RANDOM = new Random(3);

    record Point(int x) { }

    /** Has Object's hash code, but not its equality. */
    @SuppressWarnings("overrides")
    static final class Wildcard {
        @Override public boolean equals(Object other) {
            throw new IllegalStateException();
        }
    }

    static final Object[] TOKENS = {new Object(), new int[0], String.class, Thread.State.NEW, Thread.State.BLOCKED};

    /** Many have the same hash code as others, of their own class or not. */
    static Object key() {
        int number = RANDOM.nextInt(40);
        return switch (RANDOM.nextInt(7)) {
            case 0 -> number * 0x10001 << 8;
            case 1 -> (long) number << 32 | number;
            case 2 -> Integer.toBinaryString(16 + number % 16).replace("0", "Aa").replace("1", "BB");
            case 3 -> "\u0416" + number;
            case 4 -> new Point(number);
            case 5 -> TOKENS[number % TOKENS.length];
            default -> (long) (number * 0x10001 << 8);
        };
    }

    static void lookUp(Map<Object, Integer> map) {
        List<Object> keys = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            Object key = key();
            Check.equal(keys.contains(key) ? (Object) keys.indexOf(key) : null, map.get(key));
            if (RANDOM.nextInt(3) == 0 && !keys.contains(key)) {
                map.put(key, keys.size());
                keys.add(key);
            }
        }
        Wildcard wildcard = new Wildcard();
        map.put(new Object() {
            @Override public int hashCode() {
                return wildcard.hashCode();
            }
        }, 0);
        Check.fails(IllegalStateException.class, () -> map.get(wildcard));
    }

    static void hashes() {
        int count = RANDOM.nextInt(20), ofBytes = 1, ofChars = 1, ofShorts = 1, ofInts = 1;
        byte[] bytes = new byte[count];
        char[] chars = new char[count];
        short[] shorts = new short[count];
        int[] ints = RANDOM.ints(count).toArray();
        for (int i = 0; i < count; i++) {
            ofBytes = ofBytes * 31 + (bytes[i] = (byte) ints[i]);
            ofChars = ofChars * 31 + (chars[i] = (char) ints[i]);
            ofShorts = ofShorts * 31 + (shorts[i] = (short) ints[i]);
            ofInts = ofInts * 31 + ints[i];
        }
        Check.equal(List.of(ofBytes, ofChars, ofShorts, ofInts),
                List.of(Arrays.hashCode(bytes), Arrays.hashCode(chars), Arrays.hashCode(shorts), Arrays.hashCode(ints)));
        byte[] zeros = new byte[700], changed = zeros.clone();
        int at = RANDOM.nextInt(zeros.length);
        changed[at] = 1;
        Check.equal(at, Arrays.mismatch(zeros, changed));
    }

    /** Sorts all but the ends. Arrays of objects go through a merge sort, in Java. */
    static void sorts(int count) {
        int shift = RANDOM.nextInt(64);
        double[] odd = {Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY, Double.MIN_VALUE};
        long[] longs = RANDOM.longs(count).map(x -> x >> shift).toArray();
        int[] ints = Arrays.stream(longs).mapToInt(x -> (int) x).toArray();
        double[] doubles = Arrays.stream(longs).mapToDouble(x -> x % 9 == 0 ? odd[RANDOM.nextInt(5)] : x / 7.0).toArray();
        float[] floats = new float[count];
        Object[][] boxes = new Object[4][count];
        for (int i = 0; i < count; i++) {
            boxes[0][i] = longs[i];
            boxes[1][i] = ints[i];
            boxes[2][i] = doubles[i];
            boxes[3][i] = floats[i] = (float) doubles[i];
        }
        Arrays.sort(longs, 1, count - 1);
        Arrays.sort(ints, 1, count - 1);
        Arrays.sort(doubles, 1, count - 1);
        Arrays.sort(floats, 1, count - 1);
        for (Object[] row : boxes) Arrays.sort(row, 1, count - 1);
        for (int i = 0; i < count; i++) {
            Check.equal(List.of(boxes[0][i], boxes[1][i], boxes[2][i], boxes[3][i]), List.of(longs[i], ints[i], doubles[i], floats[i]));
        }
    }

    static void sortsInParts() {
        int[] numbers = new int[(1 << 18) + 100];
        for (int i = 0; i < numbers.length; i++) numbers[i] = (int) (i * 7919L % numbers.length);
        Arrays.sort(numbers);
        for (int i = 0; i < numbers.length; i++) if (numbers[i] != i) Check.equal(i, numbers[i]);
    }

    static void archives() throws IOException {
        List<String> names = List.of("a", "folder/", "folder/Some.class", "caf\u00e9");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(Path.of("names.zip")))) {
            for (String name : names) zip.putNextEntry(new ZipEntry(name));
        }
        try (ZipFile zip = new ZipFile("names.zip")) {
            for (String name : names) Check.equal(name, zip.getEntry(name).getName());
            Check.equal("folder/", zip.getEntry("folder").getName());
        }
        Path folder = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base/java/lang/ref");
        try (Stream<Path> files = Files.list(folder)) {
            Check.that(files.anyMatch(file -> file.endsWith("WeakReference.class")), "the jimage lists a class");
        }
        Check.equal(0xcafebabe, java.nio.ByteBuffer.wrap(Files.readAllBytes(folder.resolve("Cleaner.class"))).getInt());
        for (String absent : List.of("Cleaner.clas", "Cleaner.classy", "Cl\u00e9aner.class")) {
            Check.that(Files.notExists(folder.resolve(absent)), absent);
        }
    }

    public static void main(String[] args) throws IOException {
        lookUp(new HashMap<>());
        lookUp(new LinkedHashMap<>(16, 0.75f, true));
        lookUp(new ConcurrentHashMap<>());
        Check.equal(1, new HashMap<>(Collections.singletonMap(null, 1)).get(null));
        Check.fails(NullPointerException.class, () -> new ConcurrentHashMap<>().get(null));
        for (int round = 0; round < 60; round++) {
            hashes();
            sorts(2 + RANDOM.nextInt(round % 20 == 0 ? 3000 : 120));
        }
        sortsInParts();
        archives();
    }
}
