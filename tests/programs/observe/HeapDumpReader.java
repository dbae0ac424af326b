// helper
import java.io.File;
import java.lang.reflect.Method;
import java.util.List;

/** Reads a dump of WatchedWork with VisualVM's heap library, which is on the class path only at run time. */
public class HeapDumpReader {
    static final String LIBRARY = "org.graalvm.visualvm.lib.jfluid.heap.";

    public static void main(String[] args) throws Exception {
        Object heap = Class.forName(LIBRARY + "HeapFactory").getMethod("createHeap", File.class)
                          .invoke(null, new File(args[0]));
        Object properties = call(heap, "getSystemProperties");
        Check.equal("yes", ((java.util.Properties) properties).getProperty("marker"));
        if (args[1].equals("leak")) {
            checkLinks(heap);
        } else {
            checkRows(heap);
        }
    }

    static void checkLinks(Object heap) throws Exception {
        Object first = call(call(heap, "getJavaClassByName", "WatchedWork"), "getValueOfStaticField", "kept");
        Check.equal('x', call(first, "getValueOfField", "letter"));
        Check.equal(0.25, call(first, "getValueOfField", "ratio"));
        Check.equal(100, call(call(first, "getValueOfField", "cargo"), "getLength"));
        int length = 0;
        for (Object link = first; link != null; link = call(link, "getValueOfField", "next")) {
            length++;
        }
        int count = (Integer) call(call(first, "getJavaClass"), "getInstancesCount");
        Check.that(length > 5000 && count - length <= 1, length + " links of " + count);
        Check.that((Long) call(first, "getRetainedSize") > 5_000_000, "the first link retains the rest");
    }

    static void checkRows(Object heap) throws Exception {
        Object row = null;
        for (Object array : (List<?>) call(call(heap, "getJavaClassByName", "int[]"), "getInstances")) {
            if (call(array, "getLength").equals(300_000)
                    && ((List<?>) call(array, "getValues")).get(299_999).equals("-5")) {
                row = array;
            }
        }
        Object holder = row;
        while (!(Boolean) call(holder, "isGCRoot")) {
            holder = call(holder, "getNearestGCRootPointer");
        }
        Check.equal("java.util.ArrayList", call(call(holder, "getJavaClass"), "getName"));
        Object root = ((java.util.Collection<?>) call(heap, "getGCRoots", holder)).iterator().next();
        StackTraceElement[] stack = (StackTraceElement[]) call(call(root, "getThreadGCRoot"), "getStackTrace");
        StackTraceElement frame = stack[(Integer) call(root, "getFrameNumber")];
        Check.equal("WatchedWork.hoard", frame.getClassName() + "." + frame.getMethodName());
    }

    static Object call(Object target, String name, Object... arguments) throws Exception {
        for (Method method : target.getClass().getMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
                method.setAccessible(true);
                return method.invoke(target, arguments);
            }
        }
        throw new NoSuchMethodException(name);
    }
}
