// flags: -Xint -Xss4m
/** Valid bytecode that javac never writes, where the translator's short cuts could go wrong. */
public class UnusualBytecode {
    static final int HOT = 6000;

    /** After a join the translator sees a long as two slots. The callee then reuses only the first. */
    static void calleeReusesHalfAParameter() throws Throwable {
        Class<?> cls = new Asm(49, "public Halves")
                .method("static high (J)I", "lload 0, bipush 32, lushr, l2i, istore 0, iload 0, ireturn")
                .method("public static twice (J)J",
                        "lload 0, goto joined, joined: dup2, invokestatic Halves high (J)I, i2l, ladd, lreturn")
                .load();
        for (long i = 0; i < HOT; i++) Check.equal((i << 32) + i, Asm.call(cls, "twice", i << 32));
    }

    /** The result of a call within an inlined method goes to a local more than 65,535 slots away. */
    static void resultsGoFar() throws Throwable {
        Class<?> cls = new Asm(49, "raw public Far")
                .method("static synchronized inner (I)I", "iload 0, iconst_1, iadd, ireturn")
                .method("static outer (I)I", "iload 0, invokestatic Far inner (I)I, ireturn")
                .method("public static count (I)I", """
                        limits 2 65534, iconst_0, istore 1
                        again: iload 1, invokestatic Far outer (I)I, istore 1
                        iinc 0 -1, iload 0, ifgt again, iload 1, ireturn""")
                .load();
        Check.equal(HOT, Asm.call(cls, "count", HOT));
    }

    /** Each return narrows its own value, however deep in the frame that is. */
    static void deepReturnsNarrow() throws Throwable {
        Class<?> cls = new Asm(49, "public Deep")
                .method("static low (II)B", "iconst_0,".repeat(40) + "iload 0, iload 1, ifeq other, ireturn, other: ireturn")
                .method("public static call (II)I", "iload 0, iload 1, invokestatic Deep low (II)B, ireturn")
                .load();
        for (int i = 0; i < HOT; i++) Check.equal((int) (byte) i, Asm.call(cls, "call", i, i % 2));
    }

    /** A loop with no branch in it: the handler is the athrow itself. It must still stop for a collection. */
    static void throwingClosesALoop() throws Throwable {
        Class<?> cls = new Asm(49, "public Spinner")
                .method("public static spin (Ljava/lang/Throwable;)V", "try again end again, aload 0, again: athrow, end:")
                .load();
        Thread spinner = new Thread(() -> Check.fails(Error.class, () -> Asm.call(cls, "spin", new Error())));
        spinner.setDaemon(true);
        spinner.start();
        while (!isIn(spinner, "spin")) Thread.sleep(1);
        System.gc();
        Check.that(isIn(spinner, "spin"), "it goes on");
    }

    static boolean isIn(Thread thread, String method) {
        StackTraceElement[] frames = thread.getStackTrace();
        return frames.length > 0 && frames[0].getMethodName().equals(method);
    }

    public static void main(String[] args) throws Throwable {
        calleeReusesHalfAParameter();
        resultsGoFar();
        deepReturnsNarrow();
        throwingClosesALoop();
    }
}
