import java.nio.ByteBuffer;
import java.util.List;

/** Initiating and defining loaders, array names, and what goes wrong while loading. */
public class Delegation {
    static final Asm DATA = new Asm(55, "public Data").constructor();

    static ClassLoader answering(Class<?> answer) {
        return new ClassLoader() {
            @Override public Class<?> loadClass(String name) { return answer; }
        };
    }

    static void initiation() throws Exception {
        ChildFirstLoader parent = new ChildFirstLoader("parent", null, DATA), child = new ChildFirstLoader("child", parent);
        Class<?> data = child.loadClass("Data");
        Check.equal(null, child.known("Data"));
        Check.equal(data.arrayType().arrayType(), Class.forName("[[LData;", false, child));
        Check.equal(data, child.known("Data"));
        Class.forName("Data", false, child);
        Check.equal(List.of("Data", "Data"), child.asked);
        Check.that(data.getModule() == parent.getUnnamedModule(), "the defining loader's module");
        Check.that(data != new ChildFirstLoader("other", null, DATA).loadClass("Data"), "one class for each loader");
    }

    static void names() throws Exception {
        Check.equal(int[][].class, Class.forName("[[I"));
        Check.equal(255, Class.forName("[".repeat(255) + "I").getName().lastIndexOf('[') + 1);
        for (String name : List.of("", "[", "[V", "[II", "[L;", "[LAbsent;", "[Ljava.lang.String", "[L[I;", "int", "[".repeat(256) + "I"))
            Check.fails(ClassNotFoundException.class, () -> Class.forName(name));
        Check.fails(ClassNotFoundException.class, () -> Class.forName("X", false, answering(null)));
        Check.fails(ClassNotFoundException.class, () -> Class.forName("X", false, answering(String.class)));
        Check.fails(ClassNotFoundException.class, () -> Class.forName("int", false, answering(int.class)));
    }

    static void failures() throws Exception {
        ChildFirstLoader loader = new ChildFirstLoader("twice", null, DATA);
        loader.loadClass("Data");
        String message = Check.fails(LinkageError.class, () -> loader.define("Data", DATA.bytes())).getMessage();
        Check.equal("loader " + loader.id() + " attempted duplicate class definition for Data. (Data is in unnamed module of loader "
                + loader.id() + ", parent loader 'bootstrap')", message.replace("  ", " "));
        Throwable missing = Check.fails(NoClassDefFoundError.class, "p/Gone", () -> new Asm(55, "public C extends p/Gone").load());
        Check.equal("java.lang.ClassNotFoundException: p.Gone", missing.getCause().toString());
        Asm p = new Asm(55, "public P extends Q"), q = new Asm(55, "public Q extends P");
        Check.fails(ClassCircularityError.class, "P", () -> new Asm.Loader(p, q).loadClass("P"));
        Check.fails(ClassCircularityError.class, "P", () -> Class.forName("P", false, new Asm.Loader(p, q)));
    }

    static void directBuffer() {
        byte[] bytes = DATA.bytes();
        ByteBuffer buffer = ByteBuffer.allocateDirect(bytes.length + 9).position(5).put(bytes).flip().position(5);
        class Direct extends ClassLoader {
            Class<?> define() { return defineClass(null, buffer, null); }
        }
        Check.equal("Data", new Direct().define().getName());
    }

    static void bootstrapLoader() throws Exception {
        for (Class<?> early : List.of(Object.class, String[].class, int.class, void.class, byte[].class))
            Check.equal("java.base", early.getModule().getName());
        Check.equal("java.lang", Object.class.getPackage().getName());
        Check.that(List.of(Package.getPackages()).contains(List.class.getPackage()), "java.util is among the packages");
        Check.equal("platform", Class.forName("java.sql.Date").getClassLoader().getName());
        for (Class<?> c : List.of(java.sql.Date.class, java.sql.Time.class, java.sql.Types.class)) {
            Check.equal("jrt:/java.sql", c.getProtectionDomain().getCodeSource().getLocation().toString());
            Check.that(c.getProtectionDomain() == java.sql.Date.class.getProtectionDomain(), "one domain for a module");
            Check.that(c.getPackage().isSealed(), "a module's package is sealed");
        }
        try (var in = Object.class.getResourceAsStream("Object.class")) {
            Check.equal(0xca, in.read());
        }
    }

    public static void main(String[] args) throws Exception {
        initiation();
        names();
        failures();
        directBuffer();
        bootstrapLoader();
    }
}
