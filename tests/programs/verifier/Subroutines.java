/** jsr and ret: what they compute, what the collector keeps across them, and what is refused. */
public class Subroutines {
    static final String GC = "invokestatic java/lang/System gc ()V,";
    static final String FRESH = "new java/lang/String, dup, ldc 'fresh, invokespecial java/lang/String <init> (%S)V,";

    static Object run(String code, int argument) throws Throwable {
        return Asm.call(new Asm(48, "raw public T").method("public static m (I)I", code).load(), "m", argument);
    }

    public static void main(String[] args) throws Throwable {
        Check.equal(18, run("jsr a, iload 0, ireturn, a: astore 1, iinc 0 1, jsr b, jsr b, ret 1, b: astore 2, iload 0, iconst_3, imul, istore 0, ret 2", 1));
        Check.equal(11, run("jsr a, iload 0, ireturn, a: astore 1, jsr b, iinc 0 100, ret 1, b: astore 2, iinc 0 10, ret 1", 1));
        Check.equal(5, run("top: jsr s, iload 0, ireturn, s: astore 1, iinc 0 1, iload 0, iconst_5, if_icmplt top, ret 1", 0));
        Check.equal(7, run("goto go, s: pop, bipush 7, ireturn, go: jsr s, return", 0));
        Check.equal(21, run("jsr s, jsr s, iload 0, ireturn, s: nop, astore 1, iload 0, tableswitch 0 a b b, a: iinc 0 -19, b: iinc 0 20, ret 1", 0));

        String eitherKind = "iload 0, ifeq o, ldc 12345678, istore 1, jsr s, iload 1, ireturn, o:" + FRESH
                + "astore 1, jsr s, aload 1, invokevirtual java/lang/String length ()I, ireturn, s: astore 2," + GC + "ret 2";
        Check.equal(12345678, run(eitherKind, 1));
        Check.equal(5, run(eitherKind, 0));

        // Each copy has its own handler, and the outer handler covers them all.
        String divide = "try a b h java/lang/ArithmeticException, try c z z, c: jsr s, jsr s, aconst_null, athrow,"
                + "s: astore 1, a: iconst_1, iconst_0, idiv, pop, b: ret 1, h: pop, iinc 0 1, goto b, z: pop, iload 0, ireturn";
        Check.equal(2, run(divide, 0));

        // The copies put a conditional branch beyond the reach of 16 bits.
        Check.equal(-4, run("jsr s, jsr s, jsr s, jsr s, iconst_0, ireturn, out: iload 0, ineg, ireturn, s: astore 1, iinc 0 1,"
                + "nop,".repeat(12_000) + "iload 0, iconst_4, if_icmpeq out, ret 1", 0));
        Check.equal(-4, run("iload 0, ifne out, jsr s, jsr s, jsr s, jsr s, iconst_0, ireturn, out: iload 0, ineg, ireturn, s: astore 1, iinc 0 1,"
                + "nop,".repeat(12_000) + "iload 0, iconst_4, if_icmpeq out, ret 1", 0));

        String lines = "line 1, jsr s, line 2, jsr s, iconst_0, ireturn, s: line 7, astore 1, iinc 0 -1, line 8, iconst_1, iload 0, idiv, pop, ret 1";
        Check.equal(8, Check.fails(ArithmeticException.class, () -> run(lines, 2)).getStackTrace()[0].getLineNumber());
        String sharedStart = "jsr s, aconst_null, line 3, line 4, athrow, s: astore 1, ret 1";
        Check.equal(3, Check.fails(NullPointerException.class, () -> run(sharedStart, 0)).getStackTrace()[0].getLineNumber());

        for (String bad : new String[] {
            "jsr s, iconst_0, ireturn, s: astore 1, jsr s, ret 1",
            "ret 0",
            "jsr s, ret 1, s: astore 1, ret 1",
            "jsr s, iconst_0, ireturn, s: astore 1, aload 1, pop, ret 1",
            "jsr s, iconst_0, ireturn, s: pop, aconst_null, astore 1, ret 1",
            "goto go, s: astore 1, ret 1, go: jsr s"}) {
            Check.fails(VerifyError.class, () -> run(bad, 0));
        }
    }
}
