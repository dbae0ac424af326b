import java.lang.ref.WeakReference;

/** Loaders that share a descriptor must agree on its classes, whenever they come to load them. */
public class LoadingConstraints {
    static final Asm DATA = new Asm(55, "public Data");
    static final Asm API = new Asm(55, "public Api").method("public static take ([LData;)V", "return");
    static final Asm USER = new Asm(55, "public User")
            .method("public static use ()V", "aconst_null, invokestatic Api take ([LData;)V, return");

    static ChildFirstLoader parent() { return new ChildFirstLoader("parent", null, DATA, API); }

    static ChildFirstLoader linked(ChildFirstLoader parent, Asm... more) throws Throwable {
        ChildFirstLoader child = new ChildFirstLoader("child", parent, USER);
        for (Asm a : more) child.own.put(a.name, a.bytes());
        Asm.call(Class.forName("User", true, child), "use");
        return child;
    }

    static String violates(ClassLoader loader) {
        String message = Check.fails(LinkageError.class, () -> Class.forName("Data", false, loader)).getMessage();
        Check.that(message.startsWith("loader constraint violation: loader"), message);
        return message;
    }

    static WeakReference<ClassLoader> bindAndDrop(ChildFirstLoader parent) throws Throwable {
        ChildFirstLoader child = new ChildFirstLoader("child", parent, DATA, USER);
        Class.forName("Data", false, child);
        Asm.call(Class.forName("User", true, child), "use");
        return new WeakReference<>(child);
    }

    public static void main(String[] args) throws Throwable {
        ChildFirstLoader parent = parent(), child = linked(parent, DATA);
        Class.forName("Data", false, parent);
        Check.equal("loader constraint violation: loader " + child.id() + " wants to load class Data. "
                + "A different class with the same name was previously loaded by " + parent.id() + ". (Data is in unnamed module of loader "
                + parent.id() + ", parent loader 'bootstrap')", violates(child));

        parent = parent();
        child = linked(parent, DATA);
        ChildFirstLoader sibling = linked(parent, DATA), honest = linked(parent);
        Class.forName("Data", false, child);
        violates(parent);
        violates(sibling);
        violates(honest);

        parent = parent();
        honest = linked(parent);
        Check.equal(parent, Class.forName("Data", false, honest).getClassLoader());

        parent = parent();
        WeakReference<ClassLoader> dropped = bindAndDrop(parent);
        for (int i = 0; i < 10 && dropped.get() != null; i++) System.gc();
        Check.that(dropped.get() == null, "a constraint keeps no loader alive");
        Check.equal(parent, Class.forName("Data", false, parent).getClassLoader());
    }
}
