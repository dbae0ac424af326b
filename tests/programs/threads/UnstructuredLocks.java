/** Monitor bytecodes in orders that javac never emits (JVMS 2.11.10). */
public class UnstructuredLocks {
    static final Object FIRST = new Object(), SECOND = new Object();

    static void run(String code) throws Throwable {
        Class<?> cls = new Asm(52, "public Locker").method("public static run (%O%O)V", code + ", return").load();
        try {
            Asm.call(cls, "run", FIRST, SECOND);
        } finally {
            Check.that(!Thread.holdsLock(SECOND), "no monitor outlives its frame");
        }
    }

    /** A synchronized method that has left its own monitor can neither return nor throw. */
    static void leavesOwnMonitor(String ending) throws Throwable {
        Class<?> cls = new Asm(52, "public Leaver")
            .method("public static synchronized run (%O)V", "aload 0, monitorexit, " + ending).load();
        Check.fails(IllegalMonitorStateException.class, () -> Asm.call(cls, "run", cls));
    }

    public static void main(String[] args) throws Throwable {
        String enterFirst = "aload 0, monitorenter, ", enterSecond = "aload 1, monitorenter, ";
        String exitFirst = "aload 0, monitorexit", exitSecond = "aload 1, monitorexit";
        run(enterFirst + enterSecond + exitFirst + ", " + exitSecond);
        run(enterSecond + enterFirst + enterSecond + exitFirst + ", " + exitSecond + ", " + exitSecond);
        Check.fails(IllegalMonitorStateException.class, () -> run(exitSecond));
        Check.fails(IllegalMonitorStateException.class, () -> run(enterFirst + enterSecond + exitFirst));
        leavesOwnMonitor("return");
        leavesOwnMonitor("aconst_null, athrow");
        synchronized (FIRST) {
            Check.fails(IllegalMonitorStateException.class, () -> run(exitFirst));
            Check.that(Thread.holdsLock(FIRST), "a callee cannot leave its caller's monitor");
        }
        Crew.start(() -> {
            synchronized (FIRST) {
                FIRST.notify();
            }
        }).finish();
    }
}
