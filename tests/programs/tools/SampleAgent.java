// helper
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;

/** The agent and the program of java-agents.sh. An agent's arguments are "old,new": a change to make to Subject. */
public class SampleAgent implements ClassFileTransformer {
    static final List<String> SEEN = new ArrayList<>();
    static Instrumentation instrumentation;

    private final String from, to;

    SampleAgent(String from, String to) {
        this.from = from;
        this.to = to;
    }

    static final class Subject {
        static String text() { return "text-0"; }
    }

    static final class Unlucky { }

    static final class Ruined { }

    public static void premain(String arguments, Instrumentation given) {
        instrumentation = given;
        String[] parts = arguments.split(",");
        given.addTransformer(new SampleAgent(parts[0], parts[1]), given.isRetransformClassesSupported());
    }

    public static void agentmain(String arguments, Instrumentation given) {
        Check.equal("", arguments);
        premain("text-0,text-9", given);
    }

    @Override public byte[] transform(Module module, ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (name.equals("java/util/zip/Adler32") && loader == null) SEEN.add(module.getName());
        if (name.endsWith("$Unlucky")) throw new IllegalStateException("ignored");
        if (name.endsWith("$Ruined")) return new byte[10];
        if (!name.endsWith("$Subject")) return null;
        return new String(bytes, StandardCharsets.ISO_8859_1).replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
    }

    public static void main(String[] args) throws Exception {
        Check.equal("Unlucky", Unlucky.class.getSimpleName());
        Check.fails(ClassFormatError.class, () -> Class.forName("SampleAgent$Ruined"));
        new java.util.zip.Adler32();
        Check.that(SEEN.contains("java.base"), "the agent sees the JDK's classes");
        List<Class<?>> loaded = List.of(instrumentation.getAllLoadedClasses());
        Check.that(loaded.containsAll(List.of(Unlucky.class, String[].class, int[].class)), "all loaded classes");
        Check.that(List.of(instrumentation.getInitiatedClasses(SampleAgent.class.getClassLoader())).contains(String.class), "initiated classes");
        Check.that(!instrumentation.isModifiableClass(int[].class), "an array is not modifiable");
        Check.equal(8016, instrumentation.getObjectSize(new long[1000]));

        Check.equal(null, Class.forName("q.B").getClassLoader());
        instrumentation.appendToBootstrapClassLoaderSearch(new JarFile("sealed.jar"));
        Check.equal(null, Class.forName("p.C").getClassLoader());
        instrumentation.appendToSystemClassLoaderSearch(new JarFile("plain.jar"));
        Check.equal("app", Class.forName("A").getClassLoader().getName());
        System.out.println(Subject.text());
    }
}
