import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;

/** The soak's agent. It replaces code that the server's threads are running. */
public class Redefiner {
    static Instrumentation instrumentation;
    static long editions;

    static class Edition {
        static String text() {
            return "edition 0000000";
        }
    }

    public static void premain(String arguments, Instrumentation given) {
        instrumentation = given;
    }

    /** Gives Edition a new text, and retransforms a class that may soon be unloaded, and one of the library's. */
    static void redefine(Class<?> plugin) throws Exception {
        String text = String.format("edition %07d", ++editions % 10_000_000);
        try (InputStream in = Redefiner.class.getResourceAsStream("Redefiner$Edition.class")) {
            String bytes = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).replaceFirst("edition 0+", text);
            instrumentation.redefineClasses(new ClassDefinition(Edition.class, bytes.getBytes(StandardCharsets.ISO_8859_1)));
        }
        Soak.check(text, Edition.text());
        instrumentation.retransformClasses(plugin, java.util.ArrayList.class);
    }
}
