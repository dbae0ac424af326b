// helper
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** The program of reloading.sh. It binds 1,100,000 native methods, in classes that come and go. */
public class NativeReloading extends ClassLoader {
    static final int METHODS = 20_000, ROUNDS = 55;

    static native void registerAll(Class<?> type, int count);

    static void putText(ByteBuffer out, String text) {
        out.put((byte) 1).putShort((short) text.length()).put(text.getBytes(StandardCharsets.US_ASCII));
    }

    /** The class Many, with public static native int m00000() and so on. Asm would be slow under GCStress. */
    static ByteBuffer many() {
        ByteBuffer out = ByteBuffer.allocate(100 + 17 * METHODS);
        out.putInt(0xcafebabe).putInt(52).putShort((short) (6 + METHODS));
        putText(out, "Many");
        out.put((byte) 7).putShort((short) 1);
        putText(out, "java/lang/Object");
        out.put((byte) 7).putShort((short) 3);
        putText(out, "()I");
        for (int i = 0; i < METHODS; i++) {
            out.put((byte) 1).putShort((short) 6).put((byte) 'm');
            for (int unit = 10_000; unit > 0; unit /= 10) out.put((byte) ('0' + i / unit % 10));
        }
        out.putShort((short) 0x21).putShort((short) 2).putShort((short) 4).putInt(0).putShort((short) METHODS);
        for (int i = 0; i < METHODS; i++) out.putShort((short) 0x109).putShort((short) (6 + i)).putShort((short) 5).putShort((short) 0);
        return out.putShort((short) 0).flip();
    }

    static Class<?> bound(ByteBuffer file) {
        Class<?> type = new NativeReloading().defineClass("Many", file.array(), 0, file.limit());
        registerAll(type, METHODS);
        return type;
    }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("reloading");
        ByteBuffer file = many();
        Class<?> first = bound(file);
        for (int round = 2; round < ROUNDS; round++) {
            bound(file);
            if (round % 8 == 0) System.gc();
        }
        for (Class<?> type : new Class<?>[] {first, bound(file)})
            Check.equal(42, (int) MethodHandles.lookup().findStatic(type, "m12345", MethodType.methodType(int.class)).invokeExact());
    }
}
