// helper
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Defines its own classes before it asks its parent. It is not parallel capable. */
class ChildFirstLoader extends ClassLoader {
    final Map<String, byte[]> own = new HashMap<>();
    final List<String> asked = new ArrayList<>();

    ChildFirstLoader(String name, ClassLoader parent, Asm... classes) {
        super(name, parent);
        for (Asm a : classes) own.put(a.name.replace('/', '.'), a.bytes());
    }

    Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }

    Class<?> known(String name) { return findLoadedClass(name); }

    /** As the VM's messages name it. */
    String id() { return "'" + getName() + "' @" + Integer.toHexString(System.identityHashCode(this)); }

    @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("java.")) asked.add(name);
        Class<?> known = findLoadedClass(name);
        if (known != null) return known;
        return own.containsKey(name) ? define(name, own.get(name)) : super.loadClass(name, resolve);
    }
}
