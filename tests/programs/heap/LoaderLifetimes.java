// flags: -Xmx32m
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.function.IntSupplier;

/** A loader, its classes and their statics live as long as anything reaches one of them, and no longer. */
public class LoaderLifetimes {
    public static class Plugin implements IntSupplier {
        static final byte[] BALLAST = new byte[1 << 20];
        static int calls;

        @Override public int getAsInt() {
            return ++calls;
        }
    }

    static final class Loader extends ClassLoader {
        final Class<?> plugin;

        Loader() throws IOException {
            super(null);
            try (InputStream in = LoaderLifetimes.class.getResourceAsStream("LoaderLifetimes$Plugin.class")) {
                byte[] bytes = in.readAllBytes();
                plugin = defineClass(null, bytes, 0, bytes.length);
            }
        }

        int call() throws ReflectiveOperationException {
            return ((IntSupplier) plugin.getConstructor().newInstance()).getAsInt();
        }
    }

    interface Anchor {
        Object of(Class<?> plugin) throws Exception;
    }

    static Object anchor;

    static WeakReference<Loader> start(Anchor chosen) throws Exception {
        Loader loader = new Loader();
        loader.call();
        anchor = chosen.of(loader.plugin);
        return new WeakReference<>(loader);
    }

    static void heldBy(Anchor chosen) throws Exception {
        WeakReference<Loader> loader = start(chosen);
        System.gc();
        Check.equal(2, loader.get().call());
        anchor = null;
        Garbage.collectUntil(() -> loader.get() == null, "the loader dies with its anchor");
    }

    public static void main(String[] args) throws Exception {
        heldBy(plugin -> plugin);
        heldBy(Class::getClassLoader);
        heldBy(plugin -> plugin.getConstructor().newInstance());
        heldBy(plugin -> Array.newInstance(plugin, 0, 0));
        for (int i = 0; i < 64; i++) Check.equal(1, new Loader().call());
    }
}
