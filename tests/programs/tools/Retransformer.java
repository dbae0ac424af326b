// helper
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The agent and the program of retransformation.sh: which bytes each kind of transformer is shown, and when. */
public class Retransformer {
    static final boolean IS_CJVM = System.getProperty("java.vm.name").contains("cjvm");
    static Instrumentation vm;

    static final class Subject {
        static String text() { return "text:____"; }
    }

    static String latin(byte[] bytes) { return new String(bytes, StandardCharsets.ISO_8859_1); }

    static byte[] edit(byte[] bytes, String from, String to) {
        return latin(bytes).replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
    }

    /** Puts its letter in the first blank of Subject's text. */
    static final class Signer implements ClassFileTransformer {
        private final String letter;

        Signer(String letter) { this.letter = letter; }

        @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
            if (!name.equals("Retransformer$Subject")) return null;
            String file = latin(bytes);
            int start = file.indexOf("text:"), blank = file.indexOf('_', start);
            return edit(bytes, file.substring(start, blank + 1), file.substring(start, blank).concat(letter));
        }
    }

    static final class Reader implements ClassFileTransformer {
        final Map<Class<?>, byte[]> shown = new HashMap<>();

        @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
            if (old != null) shown.put(old, bytes);
            return null;
        }
    }

    public static void premain(String arguments, Instrumentation given) { vm = given; }

    static byte[] fileOf(Class<?> cls) throws IOException {
        try (InputStream in = cls.getResourceAsStream("/" + cls.getName().replace('.', '/') + ".class")) {
            return in.readAllBytes();
        }
    }

    static void order() throws Exception {
        Signer capable = new Signer("c"), plain = new Signer("p");
        vm.addTransformer(capable, true);
        vm.addTransformer(plain, false);
        Check.equal("text:pc__", Subject.text());
        vm.removeTransformer(plain);
        vm.addTransformer(new Signer("q"), false);
        vm.retransformClasses(Subject.class);
        Check.equal("text:pc__", Subject.text());
        vm.removeTransformer(capable);
        vm.retransformClasses(Subject.class);
        Check.equal("text:p___", Subject.text());

        vm.addTransformer(capable, true);
        vm.redefineClasses(new ClassDefinition(Subject.class, edit(fileOf(Subject.class), "text:_", "text:r")));
        Check.equal("text:rqc_", Subject.text());
        Check.fails(UnsupportedOperationException.class, () -> redefine(edit(fileOf(Subject.class), "\4text", "\4next")));
        Check.fails(NoClassDefFoundError.class, () -> redefine(edit(fileOf(Subject.class), "$Subject", "$Abject_")));
        Check.fails(ClassFormatError.class, () -> redefine(Arrays.copyOf(fileOf(Subject.class), 100)));
        Check.fails(UnmodifiableClassException.class, () -> vm.retransformClasses(int[].class));
        vm.removeTransformer(capable);
        if (!IS_CJVM && Runtime.version().feature() == 17) return; // Its java goes back to the bytes from before the redefinition.
        vm.retransformClasses(Subject.class);
        Check.equal("text:rq__", Subject.text());
        vm.redefineClasses(new ClassDefinition(Subject.class, fileOf(Subject.class)));
        vm.retransformClasses(Subject.class);
        Check.equal("text:q___", Subject.text());
    }

    static void redefine(byte[] bytes) throws Exception {
        vm.redefineClasses(new ClassDefinition(Subject.class, bytes));
    }

    /** Among them are classes with injected members, and with every kind of constant. */
    static void library() throws Exception {
        List<Class<?>> classes = new ArrayList<>(List.of(Object.class, Class.class, ClassLoader.class, Long.class, Float.class,
                Double.class, Map.Entry.class, Thread.class, Class.forName("jdk.internal.loader.BuiltinClassLoader")));
        Reader reader = new Reader();
        vm.addTransformer(reader, true);
        for (int round = 0; round < 2; round++) {
            vm.retransformClasses(classes.toArray(new Class<?>[0]));
            for (Class<?> cls : classes) {
                byte[] shown = reader.shown.remove(cls);
                Check.that(IS_CJVM ? Arrays.equals(fileOf(cls), shown) : shown != null, "the class file of " + cls);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        order();
        library();
    }
}
