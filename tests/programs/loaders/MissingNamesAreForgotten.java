// cjvm only
// stress: 50000
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;

/** A failed search for a class or a member leaves nothing in metaspace. */
public class MissingNamesAreForgotten {
    interface Search {
        Object find(String name) throws ReflectiveOperationException;
    }

    public static void main(String[] args) throws Exception {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Search[] searches = {
            name -> Class.forName("a." + name, false, null),
            name -> Class.forName("b." + name),
            name -> Class.forName("java.lang." + name),
            name -> Class.forName("[[Lc." + name + ";"),
            name -> ClassLoader.getSystemClassLoader().loadClass("d." + name),
            name -> lookup.findStatic(Math.class, "e" + name, MethodType.methodType(int.class)),
            name -> lookup.findGetter(String.class, "f" + name, int.class),
        };
        String stem = "x".repeat(4000);
        for (int kind = 0; kind < searches.length; kind++) {
            long before = 0;
            int failures = 0;
            for (int i = 0; i < 500; i++) {
                if (i == 100) before = memory.getNonHeapMemoryUsage().getUsed();
                try {
                    searches[kind].find(stem + i);
                } catch (ReflectiveOperationException expected) {
                    failures++;
                }
            }
            long growth = memory.getNonHeapMemoryUsage().getUsed() - before;
            if (failures != 500 || growth > 800_000) throw new AssertionError("search " + kind + ": " + failures + " failures kept " + growth);
        }
    }
}
