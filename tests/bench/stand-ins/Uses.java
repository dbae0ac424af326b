import java.io.*;
import java.nio.charset.StandardCharsets;
import java.text.SimpleDateFormat;
import java.util.*;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A small, common use of each family of stand-ins that whole programs hardly show. The argument is the family. */
public class Uses {
    static final String TEXT = "Größe und Maße: the quick brown fox, 42 times.\n".repeat(5000);

    /** Counts words, as a lexer does. */
    static long letters() {
        long words = 0;
        for (int i = 1; i < TEXT.length(); i++)
            if (Character.isLetterOrDigit(TEXT.charAt(i - 1)) && Character.isWhitespace(TEXT.charAt(i))) words++;
        return words;
    }

    /** Writes text that is not all ASCII, and reads its lines. */
    static long utf8() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Writer out = new OutputStreamWriter(bytes, StandardCharsets.UTF_8)) {
            out.write(TEXT);
        }
        return new BufferedReader(new InputStreamReader(new ByteArrayInputStream(bytes.toByteArray()), StandardCharsets.UTF_8)).lines().count();
    }

    static long sorting() {
        int[] numbers = new Random(1).ints(20_000).toArray();
        Arrays.sort(numbers);
        return numbers[0];
    }

    static long numbers() {
        double sum = 0;
        for (int i = 1; i < 20_000; i++) sum += Math.sin(i) * Math.log(i) + Math.pow(i, 0.3);
        return Math.round(sum);
    }

    static long queue() {
        Queue<Integer> queue = new ConcurrentLinkedQueue<>();
        long sum = 0;
        for (int i = 0; i < 50_000; i++) sum += queue.add(i) ? queue.poll() : 0;
        return sum;
    }

    static String describe(Object shape) {
        return switch (shape) {
            case Integer number -> "number";
            case String text -> "text";
            default -> "other";
        };
    }

    public static void main(String[] args) throws IOException {
        System.out.println(switch (args[0]) {
            case "letters", "instructions" -> letters();
            case "utf8" -> utf8();
            case "base64" -> Base64.getDecoder().decode(Base64.getEncoder().encode(TEXT.getBytes(StandardCharsets.ISO_8859_1))).length;
            case "sorting" -> sorting();
            case "numbers" -> numbers();
            case "access_modes" -> queue();
            case "locales" -> new SimpleDateFormat("yyyy-MM-dd", Locale.US).format(new Date(0)).length();
            case "switches" -> describe(args).length();
            default -> throw new IllegalArgumentException(args[0]);
        });
    }
}
