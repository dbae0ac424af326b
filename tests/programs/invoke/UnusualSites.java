import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.StringConcatException;
import java.lang.invoke.StringConcatFactory;
import java.lang.reflect.Method;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Call sites and dynamic constants that no compiler of Java writes, faulty ones among them. */
public class UnusualSites implements Opcodes {
    static final String OBJECT = "Ljava/lang/Object;";
    static int bootstraps;
    static MutableCallSite last;

    public static Object boot(MethodHandles.Lookup caller, String name, Object type, Object... rest) {
        bootstraps++;
        return switch (name) {
            case "site" -> last = new MutableCallSite(MethodHandles.constant(Object.class, "linked"));
            case "fails" -> throw new IllegalStateException();
            default -> rest[0];
        };
    }

    static Handle handleOf(Class<?> owner, String name) {
        for (Method method : owner.getMethods())
            if (method.getName().equals(name))
                return new Handle(H_INVOKESTATIC, Type.getInternalName(owner), name, Type.getMethodDescriptor(method), false);
        throw new AssertionError(name);
    }

    static Class<?> build(Consumer<MethodVisitor> body) throws Exception {
        Asm asm = new Asm(55, "public T");
        MethodVisitor m = asm.writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "m", "()" + OBJECT, null, null);
        body.accept(m);
        m.visitInsn(ARETURN);
        m.visitMaxs(0, 0);
        return asm.load();
    }

    static Object lambda(String result, Handle target, String dynamic) throws Throwable {
        return Asm.call(build(m -> m.visitInvokeDynamicInsn("get", "()" + result, handleOf(LambdaMetafactory.class, "metafactory"),
                Type.getType("()" + OBJECT), target, Type.getType(dynamic))), "m");
    }

    static Object concatenate(Object... recipe) throws Throwable {
        return Asm.call(build(m -> {
            m.visitInsn(ICONST_3);
            m.visitInvokeDynamicInsn("c", "(I)Ljava/lang/String;", handleOf(StringConcatFactory.class, "makeConcatWithConstants"), recipe);
        }), "m");
    }

    static void refused(Class<? extends Throwable> cause, Check.Action action) {
        Check.equal(cause, Check.fails(BootstrapMethodError.class, action).getCause().getClass());
    }

    static void knownBootstraps() throws Throwable {
        String supplier = "Ljava/util/function/Supplier;";
        Handle separator = handleOf(System.class, "lineSeparator");
        Check.equal("\n", ((Supplier<?>) lambda(supplier, separator, "()" + OBJECT)).get());
        refused(LambdaConversionException.class, () -> lambda(OBJECT, separator, "()" + OBJECT));
        refused(LambdaConversionException.class, () -> lambda(supplier, separator, "(I)" + OBJECT));
        refused(LambdaConversionException.class, () -> lambda(supplier, handleOf(System.class, "gc"), "()" + OBJECT));
        Check.fails(NoSuchMethodError.class, () -> lambda(supplier, new Handle(H_INVOKESTATIC, "T", "gone", "()I", false), "()" + OBJECT));
        Check.fails(IllegalAccessError.class,
                () -> lambda(supplier, new Handle(H_NEWINVOKESPECIAL, "java/lang/Void", "<init>", "()V", false), "()" + OBJECT));
        Check.fails(NoClassDefFoundError.class, () -> lambda("LGone;", separator, "()" + OBJECT));

        Check.equal("3 and 2.5", concatenate("\1 and \2", 2.5));
        refused(StringConcatException.class, () -> concatenate("\1\1"));
        refused(StringConcatException.class, () -> concatenate("none"));
    }

    static void ownBootstraps() throws Throwable {
        Handle boot = handleOf(UnusualSites.class, "boot");
        Class<?> sites = build(m -> { for (int i = 0; i < 2; i++) m.visitInvokeDynamicInsn("site", "()" + OBJECT, boot); });
        Check.equal("linked", Asm.call(sites, "m"));
        last.setTarget(MethodHandles.constant(Object.class, "changed"));
        Check.equal("changed", Asm.call(sites, "m"));
        Check.equal(2, bootstraps);

        Class<?> failing = build(m -> m.visitInvokeDynamicInsn("fails", "()" + OBJECT, boot));
        Class<?> nested = build(m -> m.visitLdcInsn(new ConstantDynamic("outer", OBJECT, boot, new ConstantDynamic("inner", "D", boot, 3))));
        for (int i = 0; i < 2; i++) {
            Check.fails(BootstrapMethodError.class, () -> Asm.call(failing, "m"));
            Check.equal(Double.valueOf(3), Asm.call(nested, "m"));
        }
        Check.equal(5, bootstraps);
        Check.equal(MethodType.methodType(CallSite.class, int[].class),
                Asm.call(build(m -> m.visitLdcInsn(Type.getType("([I)Ljava/lang/invoke/CallSite;"))), "m"));
    }

    /** No MethodType has more than 255 slots. */
    static void tooManyArguments() throws Exception {
        for (String type : new String[] {"I", "J"}) {
            String descriptor = "(" + type.repeat(300) + ")" + OBJECT, message = "bad parameter count " + 300 * Type.getType(type).getSize();
            Consumer<MethodVisitor> arguments = m -> { for (int i = 0; i < 300; i++) m.visitInsn(type.equals("I") ? ICONST_0 : LCONST_0); };
            Handle boot = handleOf(UnusualSites.class, "boot");
            Class<?> invoke = build(m -> {
                m.visitLdcInsn(boot);
                arguments.accept(m);
                m.visitMethodInsn(INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invoke", descriptor, false);
            });
            Check.fails(IllegalArgumentException.class, message, () -> Asm.call(invoke, "m"));
            Class<?> dynamic = build(arguments.andThen(m -> m.visitInvokeDynamicInsn("site", descriptor, boot)));
            Check.equal(message, Check.fails(BootstrapMethodError.class, () -> Asm.call(dynamic, "m")).getCause().getMessage());
        }
    }

    public static void main(String[] args) throws Throwable {
        knownBootstraps();
        ownBootstraps();
        tooManyArguments();
    }
}
