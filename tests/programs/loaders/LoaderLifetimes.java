import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/** What keeps a loader alive, and what does not. */
public class LoaderLifetimes {
    static final Asm DATA = new Asm(55, "public Data")
            .method("public static lookup ()%O", "invokestatic java/lang/invoke/MethodHandles lookup ()Ljava/lang/invoke/MethodHandles$Lookup;, areturn");

    interface Holder {
        Object hold(Class<?> data) throws Throwable;
    }

    static Object anchor;

    static boolean dies(Reference<?> reference) {
        for (int i = 0; i < 3 && !reference.refersTo(null); i++) System.gc();
        return reference.refersTo(null);
    }

    static Reference<?> loaderHeldBy(Holder holder) throws Throwable {
        Class<?> data = new ChildFirstLoader("held", null, DATA).loadClass("Data");
        anchor = holder.hold(data);
        return new WeakReference<>(data.getClassLoader());
    }

    static void keeps(String what, Holder holder) throws Throwable {
        Reference<?> loader = loaderHeldBy(holder);
        Check.that(!dies(loader), what + " keeps the loader");
        anchor = null;
        Check.that(dies(loader), "the loader dies with " + what);
    }

    static Class<?> hidden(Class<?> host, MethodHandles.Lookup.ClassOption... options) throws Throwable {
        MethodHandles.Lookup lookup = (MethodHandles.Lookup) Asm.call(host, "lookup");
        return lookup.defineHiddenClass(new Asm(55, "Hidden").bytes(), true, options).lookupClass();
    }

    /** A loader that has initiated the class, and has no Java reference to it. */
    static ClassLoader initiator(Class<?> data) throws ClassNotFoundException {
        Reference<Class<?>> weak = new WeakReference<>(data);
        ClassLoader loader = new ClassLoader(null) {
            @Override public Class<?> loadClass(String name) { return weak.get(); }
        };
        Class.forName("Data", false, loader);
        return loader;
    }

    static Reference<?> weakly(Class<?> host, MethodHandles.Lookup.ClassOption... options) throws Throwable {
        return new WeakReference<>(hidden(host, options));
    }

    public static void main(String[] args) throws Throwable {
        keeps("its class", data -> data);
        keeps("its module", Class::getModule);
        keeps("an array class", Class::arrayType);
        keeps("a weak hidden class", data -> hidden(data));
        keeps("an initiating loader", LoaderLifetimes::initiator);

        Class<?> host = new ChildFirstLoader("host", null, DATA).loadClass("Data");
        Check.that(dies(weakly(host)), "a weak hidden class dies before its loader");
        Check.that(!dies(weakly(host, MethodHandles.Lookup.ClassOption.STRONG)), "a strong one does not");
        Reference.reachabilityFence(host);
    }
}
