// helper
// javac: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.stream.Stream;
import jdk.internal.misc.Unsafe;

/**
 * Shows the static fields of the JDK's classes, so that two boots can be compared. With no argument it lists the
 * classes that are initialised. Given such a list, it changes what a program may change, initialises those classes,
 * and prints for each field the strings and numbers that it leads to.
 */
public class Statics {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int DEPTH = 5;
    /** Hashes, caches, clocks and C addresses, which differ between any two runs or with the order of use. */
    private static final Set<String> UNSTABLE = Set.of("hash", "hashCode", "hashIsZero", "threadLocalHashCode", "nextHashCode",
            "hashCodeForCache", "modCount", "internalName", "cachedDescriptorString", "cache1", "cache2", "clock", "eetop", "handle",
            "bitLengthPlusOne", "magBitLengthPlusOne", "bitCountPlusOne", "lowestSetBitPlusTwo", "firstNonzeroIntNumPlusTwo",
            "numberOfTrailingZeroIntsPlusTwo", "hashCodeValue", "languageTag", "LOCALECACHE", "LOCALE_CACHE", "CANDIDATES_CACHE",
            "NEXT_TID_OFFSET");

    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            listInitialized();
            return;
        }
        System.setProperty("user.timezone", "Asia/Tokyo");
        System.setProperty("java.util.Arrays.useLegacyMergeSort", "true");
        Locale.setDefault(Locale.Category.FORMAT, Locale.FRANCE);
        TimeZone.getDefault();
        Runtime.version();
        List<Class<?>> classes = new ArrayList<>();
        for (String name : Files.readAllLines(Path.of(args[0]))) classes.add(Class.forName(name));
        StringBuilder out = new StringBuilder();
        for (Class<?> type : classes)
            for (Field field : type.getDeclaredFields())
                if (Modifier.isStatic(field.getModifiers()) && !UNSTABLE.contains(field.getName()))
                    out.append(type.getName()).append('.').append(field.getName()).append(' ').append(contents(field)).append('\n');
        System.out.print(out);
    }

    private static void listInitialized() throws IOException, ClassNotFoundException {
        Path base = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base");
        for (String top : List.of("java", "sun/nio", "sun/util", "jdk/internal/loader", "jdk/internal/misc", "jdk/internal/util"))
            try (Stream<Path> files = Files.walk(base.resolve(top))) {
                for (Path file : files.toList()) {
                    String name = base.relativize(file).toString();
                    if (!name.endsWith(".class") || name.startsWith("java/lang/invoke/") || name.contains("InterningCache"))
                        continue;
                    name = name.substring(0, name.length() - ".class".length()).replace('/', '.');
                    if (!UNSAFE.shouldBeInitialized(Class.forName(name, false, null))) System.out.println(name);
                }
            }
    }

    private static Set<String> contents(Field root) {
        Set<String> found = new TreeSet<>();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Object> level = new ArrayList<>();
        level.add(read(UNSAFE.staticFieldBase(root), UNSAFE.staticFieldOffset(root), root.getType()));
        for (int depth = 0; depth < DEPTH; depth++) {
            List<Object> next = new ArrayList<>();
            for (Object object : level)
                if (object != null && seen.add(object)) visit(object, found, next);
            level = next;
        }
        return found;
    }

    private static void visit(Object object, Set<String> found, List<Object> next) {
        Class<?> type = object.getClass();
        if (object instanceof String || object instanceof Boolean || object instanceof Character
                || object instanceof Number && type.getPackageName().equals("java.lang")) {
            found.add(object.toString().replace("\n", "\\n"));
        } else if (object instanceof Object[] elements) {
            Collections.addAll(next, elements);
        } else if (type.isArray()) {
            found.add(type.getSimpleName() + Array.getLength(object));
        } else if (object instanceof java.util.Map<?, ?> map && !(object instanceof java.util.WeakHashMap)) {
            next.addAll(map.keySet());
            next.addAll(map.values());
        } else if (!(object instanceof Class || object instanceof Reference || object instanceof Module
                || type.isHidden() || type.getPackageName().equals("java.lang.invoke"))) {
            for (; type != null; type = type.getSuperclass())
                for (Field field : type.getDeclaredFields())
                    if (!Modifier.isStatic(field.getModifiers()) && !UNSTABLE.contains(field.getName()))
                        next.add(read(object, UNSAFE.objectFieldOffset(field), field.getType()));
        }
    }

    private static Object read(Object holder, long offset, Class<?> type) {
        if (!type.isPrimitive()) return UNSAFE.getReference(holder, offset);
        if (type == long.class || type == double.class) return UNSAFE.getLong(holder, offset);
        if (type == int.class || type == float.class) return UNSAFE.getInt(holder, offset);
        if (type == short.class || type == char.class) return UNSAFE.getShort(holder, offset);
        return UNSAFE.getByte(holder, offset);
    }
}
