import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.ref.WeakReference;

/** A hidden class has a name of its own, refers to itself, may join a nest, and can die before its loader. */
public class HiddenDefinition {
    private static int secret = 42;

    static final byte[] BYTES = new Asm(55, "public Veiled").constructor().field("static count I")
            .method("public static self ()%O", "new Veiled, dup, invokespecial Veiled <init> ()V, areturn")
            .method("public static next ()I", "getstatic Veiled count I, iconst_1, iadd, dup, putstatic Veiled count I, ireturn")
            .method("public static peek ()I", "getstatic HiddenDefinition secret I, ireturn").bytes();

    static Class<?> define(ClassOption... options) throws IllegalAccessException {
        return MethodHandles.lookup().defineHiddenClass(BYTES, true, options).lookupClass();
    }

    /** The class is all that keeps its nest host. */
    static Class<?> mateOfHiddenHost() throws IllegalAccessException {
        Lookup host = MethodHandles.lookup().defineHiddenClass(BYTES, true);
        return host.defineHiddenClass(BYTES, true, ClassOption.NESTMATE).lookupClass();
    }

    public static void main(String[] args) throws Throwable {
        Class<?> plain = define(), mate = define(ClassOption.NESTMATE);
        Check.that(plain.getName().matches("Veiled/0x[0-9a-f]{16}") && !plain.getName().equals(mate.getName()), plain.getName());
        Check.equal("[L" + plain.getName() + ";", plain.arrayType().getName());
        Check.that(plain.isHidden() && !plain.arrayType().isHidden(), "only the element is hidden");
        Check.fails(ClassNotFoundException.class, () -> Class.forName("Veiled"));
        Check.equal(plain, Asm.call(plain, "self").getClass());
        Check.equal(1, Asm.call(plain, "next"));
        Check.equal(1, Asm.call(mate, "next"));
        Check.equal(secret, Asm.call(mate, "peek"));
        Check.fails(IllegalAccessError.class, () -> Asm.call(plain, "peek"));

        WeakReference<Class<?>> weak = new WeakReference<>(define()), strong = new WeakReference<>(define(ClassOption.STRONG));
        Class<?> orphan = mateOfHiddenHost();
        System.gc();
        Check.that(weak.get() == null && strong.get() != null, "only the weak one is unloaded");
        if (System.getProperty("java.vm.name").contains("cjvm")) // java lets the host go.
            Check.that(orphan.getNestHost().isHidden() && orphan.getNestHost() != orphan, "the host lives on");
    }
}
