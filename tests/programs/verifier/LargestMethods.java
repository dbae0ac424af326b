// cjvm only: java takes minutes and gigabytes over some of these.
// stress: 50000
import java.util.function.Consumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Methods at the format's limits verify, translate, run, and keep their objects through a collection. */
public class LargestMethods implements Opcodes {
    static final int LIMIT = 65_535, KEPT = LIMIT - 1;
    static final Object[] THROWABLE = {"java/lang/Throwable"};
    static boolean framed;

    /** The body runs with an int in local 0, and an array in the last local that must outlive it. */
    static void check(Consumer<MethodVisitor> body) throws Throwable {
        for (int version : new int[] {V1_5, V11}) {
            framed = version == V11;
            Asm type = new Asm(version, "raw public T");
            MethodVisitor m = type.writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "m", "(I)I", null, null);
            m.visitIntInsn(BIPUSH, 42);
            m.visitIntInsn(NEWARRAY, T_INT);
            m.visitVarInsn(ASTORE, KEPT);
            if (framed) {
                Object[] locals = new Object[LIMIT];
                java.util.Arrays.fill(locals, TOP);
                locals[0] = INTEGER;
                locals[KEPT] = "[I";
                m.visitFrame(F_FULL, LIMIT, locals, 0, null);
                m.visitInsn(NOP);
            }
            body.accept(m);
            m.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false);
            m.visitVarInsn(ALOAD, KEPT);
            m.visitInsn(ARRAYLENGTH);
            m.visitInsn(IRETURN);
            m.visitMaxs(LIMIT, LIMIT);
            Check.equal(42, Asm.call(type.load(), "m", 1));
        }
    }

    static void target(MethodVisitor m, Label label, Object... stack) {
        m.visitLabel(label);
        if (framed) m.visitFrame(stack.length == 0 ? F_SAME : F_SAME1, 0, null, stack.length, stack);
    }

    static void branchesAndLocals(MethodVisitor m) {
        for (int n = 0; n < 7000; n++) {
            Label next = new Label();
            m.visitVarInsn(ILOAD, 0);
            m.visitJumpInsn(IFEQ, next);
            m.visitInsn(ACONST_NULL);
            m.visitVarInsn(ASTORE, 1 + n * 9);
            target(m, next);
        }
    }

    /** Each goto leads to the one before it. */
    static void backwardChain(MethodVisitor m) {
        Label first = new Label(), previous = new Label(), end = previous;
        m.visitJumpInsn(GOTO, first);
        for (int n = 0; n < 10_000; n++) {
            Label here = n == 9999 ? first : new Label();
            target(m, here);
            m.visitJumpInsn(GOTO, previous);
            previous = here;
        }
        target(m, end);
    }

    static void deepStack(MethodVisitor m) {
        m.visitVarInsn(ALOAD, KEPT);
        m.visitInsn(DUP);
        for (int n = 0; n < 30_000; n++) m.visitInsn(DUP2);
        for (int n = 0; !framed && n < 8000; n++) {
            Label next = new Label();
            m.visitVarInsn(ILOAD, 0);
            m.visitJumpInsn(IFEQ, next);
            m.visitLabel(next);
        }
    }

    /** 65,535 nested ranges, over stores that change a type each time, with 10,000 different handlers. */
    static void nestedHandlers(MethodVisitor m) {
        Label[] starts = new Label[8000], handlers = new Label[10_000];
        Label end = new Label(), after = new Label();
        java.util.Arrays.setAll(starts, n -> new Label());
        java.util.Arrays.setAll(handlers, n -> new Label());
        for (int n = 0; n < LIMIT; n++) m.visitTryCatchBlock(starts[n % starts.length], end, handlers[n % handlers.length], null);
        for (int n = 0; n < starts.length; n++) {
            m.visitLabel(starts[n]);
            m.visitInsn(n % 2 == 0 ? ACONST_NULL : ICONST_0);
            m.visitVarInsn(n % 2 == 0 ? ASTORE : ISTORE, 1 + n * 8);
        }
        m.visitLabel(end);
        m.visitJumpInsn(GOTO, after);
        for (Label handler : handlers) {
            target(m, handler, THROWABLE);
            m.visitInsn(ATHROW);
        }
        target(m, after);
    }

    /** Each handler is protected by the one before it in the table, behind others that protect dead code. */
    static void chainedHandlers(MethodVisitor m) {
        Label[] links = new Label[16_000];
        Label dead = new Label(), never = new Label(), after = new Label();
        java.util.Arrays.setAll(links, n -> new Label());
        for (int n = 0; n < 40_000; n++) m.visitTryCatchBlock(dead, never, never, null);
        for (int n = links.length - 1; n > 0; n--) m.visitTryCatchBlock(links[n - 1], links[n], links[n], null);
        m.visitVarInsn(ILOAD, 0);
        m.visitJumpInsn(IFNE, after);
        m.visitLabel(links[0]);
        m.visitInsn(ACONST_NULL);
        m.visitInsn(ATHROW);
        target(m, dead, THROWABLE);
        for (int n = 0; n < 16_000; n++) m.visitInsn(NOP);
        target(m, never, THROWABLE);
        for (int n = 1; n < links.length; n++) {
            m.visitInsn(ATHROW);
            target(m, links[n], THROWABLE);
        }
        m.visitInsn(ATHROW);
        target(m, after);
    }

    static void wideSwitch(MethodVisitor m) {
        Label[] cases = new Label[12_000];
        java.util.Arrays.setAll(cases, n -> new Label());
        m.visitVarInsn(ILOAD, 0);
        m.visitTableSwitchInsn(0, cases.length - 1, cases[0], cases);
        for (Label label : cases) {
            target(m, label);
            m.visitInsn(NOP);
        }
    }

    static void constructions(MethodVisitor m) {
        for (int n = 0; n < 4000; n++) {
            m.visitTypeInsn(NEW, "java/lang/Object");
            m.visitInsn(DUP);
            m.visitInsn(DUP);
            m.visitVarInsn(ASTORE, KEPT - 1);
            m.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        }
    }

    public static void main(String[] args) throws Throwable {
        check(LargestMethods::branchesAndLocals);
        check(LargestMethods::backwardChain);
        check(LargestMethods::deepStack);
        check(LargestMethods::nestedHandlers);
        check(LargestMethods::chainedHandlers);
        check(LargestMethods::wideSwitch);
        check(LargestMethods::constructions);
        Check.fails(NullPointerException.class, "Cannot read the array length because \"null\" is null", () -> check(m -> {
            backwardChain(m);
            m.visitInsn(ACONST_NULL);
            m.visitInsn(ARRAYLENGTH);
        }));
    }
}
