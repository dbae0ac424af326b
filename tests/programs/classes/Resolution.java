import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** JVMS 5.3.5, 5.4.3 and 5.4.4: each broken reference gets java's error, every time that it is reached. */
public class Resolution {
    static final int JDK = Runtime.version().feature();

    static Asm library() {
        return new Asm(55, "public p/Lib").constructor().field("public static shared I").field("public own I").field("private static secret I")
                .field("public static final fixed I").field("protected guarded I").method("public static tool ()V", "return")
                .method("public act ()V", "return").method("static inside ()V", "return").method("protected static lent ()V", "return")
                .method("protected kept ()V", "return");
    }

    static Class<?> user(String head, String code, Asm... others) throws ClassNotFoundException {
        List<Asm> all = new ArrayList<>(List.of(others));
        all.add(library());
        all.add(new Asm(55, "raw public " + head).method("public static run ()V", code + ", return"));
        return new Asm.Loader(all.toArray(Asm[]::new)).loadClass(head.split(" ")[0].replace('/', '.'));
    }

    static void fails(Class<? extends Error> error, String start, Class<?> user) {
        for (int round = 0; round < 2; round++) {
            String message = Check.fails(error, () -> Asm.call(user, "run")).getMessage();
            Check.that(message.startsWith(start), message);
        }
    }

    static void fails(Class<? extends Error> error, String start, String code, Asm... others) throws ClassNotFoundException {
        fails(error, start, user("User", code, others));
    }

    static void members() throws Throwable {
        Class<? extends Error> changed = IncompatibleClassChangeError.class;
        fails(NoSuchFieldError.class, JDK < 21 ? "shared" : "Class p.Lib does not have member field 'long[] shared'", "getstatic p/Lib shared [J");
        fails(NoSuchMethodError.class, "'int[] p.Lib.tool(java.lang.String, long)'", "aconst_null, lconst_0, invokestatic p/Lib tool (%SJ)[I");
        fails(NoSuchMethodError.class, "p.Sub: method 'void <init>()' not found", "new p/Sub, invokespecial p/Sub <init> ()V", new Asm(55, "public p/Sub extends p/Lib"));
        fails(changed, "Expected static field p.Lib.own", "getstatic p/Lib own I");
        fails(changed, "Expected non-static field p.Lib.shared", "aconst_null, getfield p/Lib shared I");
        fails(changed, "Expected static method 'void p.Lib.act()'", "invokestatic p/Lib act ()V");
        fails(changed, "Expecting non-static method 'void p.Lib.tool()'", "aconst_null, invokevirtual p/Lib tool ()V");
        fails(changed, "Found class p.Lib, but interface was expected", "aconst_null, invokeinterface p/Lib act ()V");
        fails(changed, "Found interface java.lang.Runnable, but class was expected", "aconst_null, invokevirtual java/lang/Runnable run ()V");
        fails(changed, "Method 'java.util.List java.util.List.of()' must be InterfaceMethodref constant", "invokestatic java/util/List of ()Ljava/util/List;");
        fails(NoSuchMethodError.class, "'java.lang.Object java.lang.Runnable.clone()'", "aconst_null, invokeinterface java/lang/Runnable clone ()%O");

        // A superinterface's field comes before the superclass's.
        Asm face = new Asm(55, "public abstract interface Face").field("public static final own I");
        Asm.call(user("User extends p/Lib implements Face", "getstatic User own I", face), "run");
    }

    static void access() throws Throwable {
        Class<? extends Error> illegal = IllegalAccessError.class;
        fails(illegal, "class User tried to access private field p.Lib.secret (User and p.Lib are in unnamed module of loader", "getstatic p/Lib secret I");
        fails(illegal, "class User tried to access method 'void p.Lib.inside()'", "invokestatic p/Lib inside ()V");
        fails(illegal, "class User tried to access protected method 'void p.Lib.lent()'", "invokestatic p/Lib lent ()V");
        fails(illegal, "failed to access class p.Shy from class User", "ldc [[Lp/Shy;.class", new Asm(55, "p/Shy"));
        fails(illegal, "class User (in unnamed module", "ldc jdk/internal/misc/VM.class");
        fails(illegal, "Update to static final field p.Lib.fixed attempted from a different class (User)", "iconst_0, putstatic p/Lib fixed I");
        fails(illegal, "Update to static final field T.f attempted from a different method (run)",
                new Asm(53, "public T").field("static final f I").method("public static run ()V", "iconst_0, putstatic T f I, return").load());
        Asm.call(new Asm(52, "public T").field("static final f I").method("public static run ()V", "iconst_0, putstatic T f I, return").load(), "run");

        Asm.call(user("p/User", "invokestatic p/Lib inside ()V, invokestatic p/Lib lent ()V"), "run");
        Asm sibling = new Asm(55, "public Sibling extends p/Lib");
        Asm.call(user("User extends p/Lib", "invokestatic Sibling lent ()V", sibling), "run");
        fails(illegal, "class User tried to access protected field p.Lib.guarded", user("User extends p/Lib", "aconst_null, getfield Sibling guarded I", sibling));
    }

    static Class<?> guest(String host, String listed) throws ClassNotFoundException {
        Asm owner = new Asm(55, "public Host").field("private static secret I");
        owner.writer.visitNestMember(listed);
        Asm guest = new Asm(55, "public Guest").method("public static run ()V", "getstatic Host secret I, pop, return");
        guest.writer.visitNestHost(host);
        return new Asm.Loader(owner, guest).loadClass("Guest");
    }

    static void stranger(Class<?> guest, String middle, String end) {
        fails(IllegalAccessError.class, "class Guest tried to access private field Host.secret", guest);
        String message = Check.fails(IllegalAccessError.class, () -> Asm.call(guest, "run")).getMessage();
        Check.that(message.contains(middle) && message.endsWith(end), message);
        Check.equal(guest, guest.getNestHost());
    }

    static void nests() throws Throwable {
        Asm.call(guest("Host", "Guest"), "run");
        stranger(guest("Host", "Another"), "is not a nest member of type Host", "current type is not listed as a nest member)");
        stranger(guest("java/lang/String", "Guest"), "(loader: 'bootstrap')", "types are in different packages)");
        stranger(guest("Missing", "Guest"), "), (Nest host resolution of Guest with host Missing failed", ": java.lang.NoClassDefFoundError: Missing)");
    }

    static void refused(Class<? extends Error> error, String start, String head, Asm parent) {
        String message = Check.fails(error, () -> user(head, "nop", parent)).getMessage();
        Check.that(message.startsWith(start), message);
    }

    static Asm sealed(String head) {
        Asm type = new Asm(Opcodes.V17, head);
        type.writer.visitPermittedSubclass("Heir");
        return type;
    }

    static void supertypes() throws Throwable {
        Class<? extends Error> changed = IncompatibleClassChangeError.class;
        refused(changed, "class User cannot inherit from final class S", "User extends S", new Asm(55, "public final S"));
        refused(changed, "class User has interface S as super class", "User extends S", new Asm(55, "public abstract interface S"));
        refused(changed, "class User can not implement S, because it is not an interface", "User implements S", new Asm(55, "public S"));
        String unlisted = "Failed listed permitted subclass check: class User is not a permitted subclass of S";
        refused(changed, JDK < 25 ? "class User cannot inherit from sealed class S" : unlisted, "User extends S", sealed("public S"));
        refused(changed, JDK < 25 ? "class User cannot implement sealed interface S" : unlisted, "User implements S", sealed("public abstract interface S"));
        refused(changed, JDK < 25 ? "class S cannot implement" : "Failed same module check: subclass S is in module 'unnamed module'",
                "User extends S", new Asm(61, "public S implements java/lang/constant/ConstantDesc"));
        String apart = Check.fails(changed, () -> new Asm.Loader(new Asm(61, "Heir extends p/S"), sealed("public p/S")).loadClass("Heir")).getMessage();
        Check.that(apart.startsWith(JDK < 25 ? "class Heir cannot" : "Failed same package check: non-public subclass Heir is in package 'unnamed'"), apart);
        Check.equal("S", user("Heir extends S", "nop", sealed("public S")).getSuperclass().getName());
        refused(IllegalAccessError.class, "class User cannot access its abstract superclass p.S", "User extends p/S", new Asm(55, "abstract p/S"));
        refused(IllegalAccessError.class, "class User cannot access its superinterface p.S", "User implements p/S", new Asm(55, "abstract interface p/S"));
        refused(ClassCircularityError.class, "User", "User extends S", new Asm(55, "public S extends User"));
        Check.fails(ClassCircularityError.class, "Check", () -> new Asm.Loader().define("Check", new Asm(55, "Check extends Check").bytes()));
        Check.fails(NoClassDefFoundError.class, "Asked (wrong name: Found)", () -> new Asm.Loader().define("Asked", new Asm(55, "Found").bytes()));
    }

    static void lastingFailure() throws Throwable {
        Class<?> user = user("User", "ldc Late.class");
        fails(NoClassDefFoundError.class, "Late", user);
        ((Asm.Loader) user.getClassLoader()).define("Late", new Asm(55, "public Late").bytes());
        Error again = Check.fails(NoClassDefFoundError.class, "Late", () -> Asm.call(user, "run"));
        Check.equal("java.lang.ClassNotFoundException: Late", again.getCause().toString());
    }

    /** Parent and child each have a Data of their own. */
    static void violates(String part, String head, String method, String code) throws Throwable {
        byte[] data = new Asm(55, "public Data").bytes();
        Asm.Loader parent = new Asm.Loader(new Asm(55, "public abstract interface Face").method("public abstract take (LData;)V", null),
                new Asm(55, "public Api").field("public static slot LData;").method("public take (LData;)V", "return"));
        parent.define("Data", data);
        Class<?> user = new ClassLoader(parent) {
            Class<?> define(byte[] bytes) {
                defineClass("Data", data, 0, data.length);
                return defineClass("User", bytes, 0, bytes.length);
            }
        }.define(new Asm(55, "raw public " + head).method("public " + method, "return").method("public static run ()V", code + ", return").bytes());
        fails(LinkageError.class, "loader constraint violation" + part, user);
    }

    static void constraints() throws Throwable {
        violates(": when resolving field \"slot\" of type Data", "User", "m ()V", "getstatic Api slot LData;");
        violates(": when resolving method 'void Api.take(Data)'", "User", "m ()V", "aconst_null, dup, invokevirtual Api take (LData;)V");
        violates(" for class User: when selecting overriding method 'void User.take(Data)'", "User extends Api", "take (LData;)V", "nop");
        violates(" in interface itable initialization for class User", "User implements Face", "take (LData;)V", "nop");
    }

    /** The class itself has no method: one loader's interface supplies a default for the other's. */
    static void constraintOnDefault() throws Throwable {
        byte[] data = new Asm(55, "public Data").bytes();
        Asm.Loader parent = new Asm.Loader(new Asm(55, "public abstract interface Face").method("public abstract take (LData;)V", null));
        parent.define("Data", data);
        Class<?> user = new ClassLoader(parent) {
            Class<?> define(byte[]... classes) {
                Class<?> last = null;
                for (byte[] bytes : classes) last = defineClass(null, bytes, 0, bytes.length);
                return last;
            }
        }.define(data, new Asm(55, "public abstract interface Own").method("public take (LData;)V", "return").bytes(),
                new Asm(55, "public User implements Face Own").method("public static run ()V", "return").bytes());
        fails(LinkageError.class, "loader constraint violation in interface itable initialization for class User", user);
    }

    public static void main(String[] args) throws Throwable {
        members();
        access();
        nests();
        supertypes();
        lastingFailure();
        constraints();
        constraintOnDefault();
    }
}
