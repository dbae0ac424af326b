// flags: -Xmx256m
// cjvm only
/** A local keeps its array after its block has ended, until another variable takes its slot. */
public class ClassroomSlot {
    static long usedMegabytes() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory() >> 20;
    }

    static long outOfScope() {
        {
            byte[] placeholder = new byte[64 << 20];
        }
        System.gc();
        return usedMegabytes();
    }

    static long overwritten() {
        {
            byte[] placeholder = new byte[64 << 20];
        }
        int a = 0;
        System.gc();
        return usedMegabytes();
    }

    public static void main(String[] args) {
        Check.that(outOfScope() >= 64, "the array survives its block");
        Check.that(overwritten() < 8, "the array is freed once an int has its slot");
    }
}
