import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Subtype tests agree with the rules of JLS 4.10, for deep classes, lattices of interfaces and their arrays. */
public class Subtyping {
    static boolean byTheRules(Class<?> sub, Class<?> sup) {
        if (sub == sup) return true;
        if (sub.isPrimitive() || sup.isPrimitive()) return false;
        if (sup == Object.class) return true;
        if (sub.isArray())
            return sup.isArray() ? byTheRules(sub.getComponentType(), sup.getComponentType()) : sup == Cloneable.class || sup == Serializable.class;
        for (Class<?> face : sub.getInterfaces()) if (byTheRules(face, sup)) return true;
        return sub.getSuperclass() != null && byTheRules(sub.getSuperclass(), sup);
    }

    static void everyPair() throws Exception {
        List<Asm> types = new ArrayList<>(List.of(new Asm(55, "public abstract interface I"), new Asm(55, "public abstract interface J implements I"), new Asm(55, "public C0")));
        for (int i = 1; i < 11; i++) types.add(new Asm(55, "public C" + i + " extends C" + (i - 1) + (i == 4 ? " implements I" : i == 9 ? " implements J" : "")));
        ClassLoader loader = new Asm.Loader(types.toArray(Asm[]::new));
        List<Class<?>> all = new ArrayList<>(List.of(Object.class, Cloneable.class, Serializable.class, int.class, long.class));
        for (Asm type : types) all.add(loader.loadClass(type.name));
        for (Class<?> element : List.copyOf(all)) {
            Class<?> array = element;
            for (int dimensions = 1; dimensions <= 9; dimensions++) {
                array = array.arrayType();
                if (dimensions <= 2 || dimensions >= 7 && element.getClassLoader() == null) all.add(array);
            }
        }
        for (Class<?> sub : all)
            for (Class<?> sup : all)
                if (byTheRules(sub, sup) != sup.isAssignableFrom(sub)) throw new AssertionError(sub + " and " + sup);
    }

    /** There are 2^40 paths from the class to the top. */
    static void lattice() throws Throwable {
        List<Asm> types = new ArrayList<>();
        types.add(new Asm(55, "public abstract interface A0").method("public m ()I", "iconst_5, ireturn"));
        types.add(new Asm(55, "public abstract interface B0"));
        int levels = System.getProperty("java.vm.name").contains("cjvm") ? 40 : 4; // java walks them all.
        for (int i = 1; i <= levels; i++)
            for (String side : List.of("A", "B")) types.add(new Asm(55, "public abstract interface " + side + i + " implements A" + (i - 1) + " B" + (i - 1)));
        types.add(new Asm(55, "public C implements A" + levels).constructor().method("public static missing ()I", "getstatic C f I, ireturn")
                .method("public static run ()I", "new C, dup, invokespecial C <init> ()V, invokevirtual C m ()I, ireturn"));
        Class<?> bottom = new Asm.Loader(types.toArray(Asm[]::new)).loadClass("C");
        Check.equal(5, Asm.call(bottom, "run"));
        Check.fails(NoSuchFieldError.class, () -> Asm.call(bottom, "missing"));
    }

    private static class Shy { }

    static void arrayClasses() throws Exception {
        Check.equal(Modifier.PRIVATE | Modifier.ABSTRACT | Modifier.FINAL, Shy[][].class.getModifiers());
        Check.equal(Modifier.PUBLIC | Modifier.ABSTRACT | Modifier.FINAL, int[].class.getModifiers());
        Check.equal(Modifier.PRIVATE | Modifier.STATIC, Shy.class.getModifiers());
        Check.equal(Shy.class.getClassLoader(), Shy[].class.getClassLoader());
        Check.equal(Shy.class.getModule(), Shy[].class.getModule());
        Check.equal(Object.class.getModule(), int.class.getModule());
        Check.equal(Object.class.getModule(), int[].class.getModule());
        Check.that(Shy.class.getProtectionDomain().getCodeSource() != null, "a class has its place as its source");
        Check.equal(Object.class.getProtectionDomain(), Shy[].class.getProtectionDomain());
        Class<?> deepest = Class.forName("[".repeat(255) + "I");
        Check.fails(IllegalArgumentException.class, () -> java.lang.reflect.Array.newInstance(deepest, 0));
    }

    public static void main(String[] args) throws Throwable {
        everyPair();
        lattice();
        arrayClasses();
    }
}
