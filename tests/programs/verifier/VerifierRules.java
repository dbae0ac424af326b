import java.util.List;

/** Each rule of the verifier, by type checking and by inference, with the first line of java's error. */
public class VerifierRules {
    /** `error` is null for a valid method. One without frames gets the same verdict from both verifiers. */
    record Rule(String error, String head, String code) {
        Asm assemble(int version) {
            boolean dropFrames = version < 50;
            return new Asm(version, "raw public T extends java/util/AbstractList").field("f I")
                    .method(head, dropFrames ? code.replaceAll("frame[^,]*,", ",") : code);
        }
    }

    static final String M = "static m (I%OJ)V", INIT = "<init> ()V", OPERAND = "Bad type on operand stack", LOCAL = "Bad local variable type";
    static final String SUPER = "aload 0, invokespecial java/util/AbstractList <init> ()V,", MAKE = "invokespecial java/lang/Object <init> ()V,";

    static final List<Rule> RULES = List.of(
            new Rule(null, M, "iload 0, aload 1, lload 2, dup2_x2, pop2, swap, return"),
            new Rule("Operand stack underflow", M, "iconst_0, pop2, return"),
            new Rule("Operand stack overflow", M, "limits 3 4, lload 2, dup2, return"),
            new Rule("Local variable table overflow", M, "limits 2 4, aload 4, return"),
            new Rule(LOCAL, M, "iload 5, return"),
            new Rule(LOCAL, M, "iinc 1 1, return"),
            new Rule(LOCAL, M, "iconst_0, istore 3, lload 2, return"),
            new Rule(LOCAL, M, "lconst_0, lstore 1, lload 2, return"),
            new Rule(OPERAND, M, "lload 2, iconst_0, dup_x1, return"),
            new Rule(OPERAND, M, "lload 2, iconst_0, dup2, return"),
            new Rule(OPERAND, M, "iconst_0, lload 2, dup_x2, return"),
            new Rule(OPERAND, M, "dconst_0, lconst_0, ladd, return"),
            new Rule(OPERAND, M, "aload 1, athrow"),
            new Rule(OPERAND + " in laload", M, "iconst_1, newarray int, iconst_0, laload, return"),
            new Rule(OPERAND + " in aastore", M, "iconst_1, newarray int, iconst_0, aconst_null, aastore, return"),
            new Rule(OPERAND + " in arraylength", M, "aload 1, arraylength, return"),
            new Rule(null, M, "aconst_null, iconst_0, aaload, iconst_0, baload, return"),
            new Rule(null, M, "aload 1, invokeinterface java/lang/Runnable run ()V, return"),
            new Rule(null, M, "iconst_1, newarray int, putstatic X f Ljava/io/Serializable;, return"),
            new Rule(null, M, "iconst_1, anewarray [I, putstatic X f [%O, return"),
            new Rule(OPERAND, M, "iconst_1, newarray int, putstatic X f [%O, return"),
            new Rule(OPERAND, M, "iconst_1, newarray byte, putstatic X f [Z, return"),
            new Rule("Illegal dimension in multianewarray instruction: 2", M, "iconst_1, dup, multianewarray [I 2, return"),
            new Rule("Illegal new instruction", M, "new [I, return"),
            new Rule("Method does not expect a return value", M, "iload 0, ireturn"),
            new Rule("Method expects a return value", "static m ()I", "return"),
            new Rule("Bad return type", "static m (%O)%S", "aload 0, areturn"),
            new Rule("Control flow falls through code end", M, "nop"),

            new Rule(OPERAND, M, "new java/lang/Object, checkcast java/lang/String, return"),
            new Rule(null, M, "new java/lang/Object, dup, astore 5," + MAKE + "aload 5, checkcast java/lang/String, return"),
            new Rule("Bad operand type when invoking <init>", M, "new java/lang/Object, dup," + MAKE + MAKE + "return"),
            new Rule("Call to wrong <init> method", M, "new java/lang/String," + MAKE + "return"),
            new Rule("Bad <init> method call", INIT, "aload 0," + MAKE + "return"),
            new Rule("Constructor must call super() or this() before return", INIT, "return"),
            new Rule(null, INIT, "aload 0, iconst_1, putfield T f I," + SUPER + "return"),
            new Rule(OPERAND + " in putfield", INIT, "aload 0, iconst_1, putfield T modCount I," + SUPER + "return"),
            new Rule("Illegal call to internal method", M, "invokestatic T <init> ()V, return"),
            new Rule("Bad invokespecial instruction: current class isn't assignable to reference class.", "m ()V",
                    "aload 0, invokespecial java/lang/String length ()I, return"),

            new Rule(null, "m ()V", "aload 0, getfield java/util/AbstractList modCount I, return"),
            new Rule("Bad access to protected data in getfield", "m (Ljava/util/ArrayList;)V", "aload 1, getfield java/util/AbstractList modCount I, return"),
            new Rule("Bad access to protected data in invokevirtual", M, "aload 1, invokevirtual java/lang/Object clone ()%O, return"),
            new Rule(null, M, "iconst_1, newarray int, invokevirtual java/lang/Object clone ()%O, return"),
            new Rule("Bad access to protected <init> method", M, "new java/util/AbstractList, invokespecial java/util/AbstractList <init> ()V, return"),

            new Rule(null, M, "a: frame I java/lang/Object J, iload 0, tableswitch 0 a b b, b: frame I, return"),
            new Rule(null, M, "n: new java/lang/Object, iload 0, ifeq a, a: frame | @n," + MAKE + "return"),
            new Rule("Inconsistent stackmap frames at branch target 3", M, "goto a, a: frame I java/lang/String, aload 1, putstatic X f %S, return"),
            new Rule("Instruction type does not match stack map", M, "iload 0, ifeq a, iconst_0, a: frame, return"),
            new Rule("Catch type is not a subclass of Throwable in exception handler 1", M,
                    "try a b b java/lang/String, a: return, b: frame | java/lang/String, return"),
            new Rule(null, M, "try a b b, a: fconst_0, fstore 0, return, b: frame top | java/lang/Throwable, athrow"),
            new Rule("Stack map does not match the one at exception handler 3", M,
                    "try a b b, a: fconst_0, fstore 0, return, b: frame I | java/lang/Throwable, iload 0, return"),
            new Rule(null, M, "try a b h, a: fconst_0, fstore 0, b: return, h: frame I | java/lang/Throwable, iload 0, return"),
            new Rule("Stack map does not match the one at exception handler 5", INIT,
                    "try a b h, a:" + SUPER + "b: return, h: frame top | java/lang/Throwable, return"));

    /** Links the first class, and returns the error or null. */
    static Throwable link(Asm... classes) {
        try {
            Class.forName(classes[0].name, true, new Asm.Loader(classes));
            return null;
        } catch (LinkageError | ClassNotFoundException e) {
            return e;
        }
    }

    static Asm method(int version, String code) { return new Asm(version, "raw T").method(M, code); }

    static void checkRules() {
        for (Rule rule : RULES) {
            for (int version : new int[] {49, 55}) {
                Throwable error = link(rule.assemble(version));
                String what = rule + " in version " + version + ": " + error;
                Check.that(rule.error() == null ? error == null : error instanceof VerifyError, what);
                Check.that(error == null || version == 49 || error.getMessage().startsWith(rule.error() + "\n"), what);
            }
        }
    }

    static void checkMessage() {
        String message = link(method(55, "nop, aload 1, invokevirtual java/lang/String length ()I, return")).getMessage();
        Check.that(message.startsWith("""
                Bad type on operand stack
                Exception Details:
                  Location:
                    T.m(ILjava/lang/Object;J)V @2: invokevirtual
                  Reason:
                    Type 'java/lang/Object' (current frame, stack[0]) is not assignable to 'java/lang/String'
                  Current Frame:
                    bci: @2
                    flags: { }
                    locals: { integer, 'java/lang/Object', long, long_2nd }
                    stack: { 'java/lang/Object' }
                """), message);
    }

    static void checkVersions() {
        String unmapped = "iload 0, ifeq a, a: return";
        Check.equal(null, link(method(50, unmapped)));
        Check.equal(VerifyError.class, link(method(51, unmapped)).getClass());
        Check.equal(VerifyError.class, link(method(50, "iload 0, ifeq a, a: pop, return")).getClass());
        String objectsAsInterface = "iconst_1, anewarray java/lang/String, putstatic X f ";
        Check.equal(VerifyError.class, link(method(49, objectsAsInterface + "Ljava/lang/Runnable;, return")).getClass());
        Check.equal(null, link(method(49, objectsAsInterface + "Ljava/io/Serializable;, return")));
        String arrayAsInterface = "iconst_1, newarray int, invokeinterface java/lang/Runnable run ()V, return";
        Check.equal(null, link(method(49, arrayAsInterface)));
        Check.equal(VerifyError.class, link(method(51, arrayAsInterface)).getClass());
        Check.equal(null, link(method(49, "return, pop, aload 0, athrow")));
    }

    /** A missing class matters only where the verifier must compare it with another. */
    static void checkLoading() {
        String missing = "getstatic X f LMissing;,";
        for (int version : new int[] {49, 55}) {
            Check.equal(null, link(method(version, missing + "dup, putstatic X f LMissing;, putstatic X f %O, return")));
            Check.equal(null, link(method(version, missing + "putstatic X f Ljava/lang/Runnable;, return")));
            Check.equal(null, link(method(version, "aconst_null, putstatic X f LMissing;, new Missing, return")));
            Check.equal(NoClassDefFoundError.class, link(method(version, missing + "athrow")).getClass());
        }
    }

    public static void main(String[] args) {
        checkRules();
        checkMessage();
        checkVersions();
        checkLoading();
    }
}
