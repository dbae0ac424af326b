// helper
/** Works beside native code that gets in the VM's way. See hindrances.c and the scripts that build it. */
public class Hindered {
    static native boolean forbidMembarrier();
    static native void holdArray(int[] array, int millis);
    static native int provoke(int signal);

    /** Collections, handshakes, native calls and newly contended monitors each need a fence. */
    static void fence() throws Exception {
        Thread main = Thread.currentThread();
        Object[] locks = new Object[200];
        int[] counts = new int[locks.length];
        java.util.Arrays.setAll(locks, i -> new Object());
        Crew.run(3, index -> {
            for (int i = 0; i < locks.length; i++) {
                synchronized (locks[i]) {
                    holdArray(new int[2], 0);
                    if (i % 10 == 0) Thread.sleep(1);
                    counts[i]++;
                }
                if (i % 100 == 0) System.gc();
                if (i % 20 == 0) Check.that(main.getStackTrace().length > 0, "main has frames");
            }
        });
        for (int count : counts) Check.equal(3, count);
    }

    static Crew.Member hold(int[] array, int millis) throws Exception {
        Crew.Member holder = Crew.start(() -> holdArray(array, millis));
        Crew.until(() -> array[0] == 1, "the critical section");
        return holder;
    }

    static void critical() throws Exception {
        int[] array = new int[2];
        Crew.Member brief = hold(array, 250);
        System.gc();
        brief.finish();
        Check.equal(2, array[1]);

        Thread stuck = hold(new int[2], 1_000_000).thread();
        Check.equal("holdArray", stuck.getStackTrace()[0].getMethodName());
        Crew.start(System::gc);
        Thread.sleep(50);
        Check.equal("holdArray", Thread.getAllStackTraces().get(stuck)[0].getMethodName());
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("hindrances");
        switch (args[0]) {
            case "fence" -> fence();
            case "forbid" -> {
                fence();
                Check.that(forbidMembarrier(), "the filter is installed");
                fence();
            }
            case "signals" -> {
                for (int signal : new int[] {11, 7, 4, 8, 6, 13, 25, 11}) Check.equal(signal, provoke(signal));
            }
            default -> critical();
        }
        System.out.println("done");
        if (args[0].equals("exit")) System.exit(0);
    }
}
