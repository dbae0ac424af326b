import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.function.Supplier;

/** A Throwable keeps the classes of its frames loaded, for as long as it lives. */
public class TraceKeepsClasses {
    public static class Maker implements Supplier<Throwable> {
        @Override
        public Throwable get() {
            return new Throwable();
        }
    }

    static Throwable kept;

    static WeakReference<ClassLoader> makeElsewhere() throws Exception {
        URL[] path = {TraceKeepsClasses.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader("other", path, null)) {
            kept = (Throwable) ((Supplier<?>) loader.loadClass("TraceKeepsClasses$Maker").getConstructor().newInstance()).get();
            return new WeakReference<>(loader);
        }
    }

    public static void main(String[] args) throws Exception {
        WeakReference<ClassLoader> loader = makeElsewhere();
        System.gc();
        Check.that(loader.get() != null, "the loader is kept");
        Check.equal("other//TraceKeepsClasses$Maker.get(TraceKeepsClasses.java:11)", kept.getStackTrace()[0].toString());
        kept = null;
        Crew.until(() -> {
            System.gc();
            return loader.get() == null;
        }, "the loader to be collected");
    }
}
