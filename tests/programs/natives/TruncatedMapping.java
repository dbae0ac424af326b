import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/** Touching a mapped file beyond its end is an InternalError, each time, and leaves the mapping as it was. */
public class TruncatedMapping {
    static final int SIZE = 1 << 20, FAR = SIZE / 2;
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final boolean PROMPT = System.getProperty("java.vm.name").contains("cjvm");

    static void faults(Check.Action access) {
        Check.fails(InternalError.class, () -> {
            access.run();
            if (!PROMPT) Thread.sleep(1); // java may throw some time later.
        });
    }

    static void touch(ByteBuffer map) {
        for (Check.Action access : List.<Check.Action>of(() -> map.get(FAR), () -> map.put(FAR, (byte) 1), () -> map.getLong(FAR - 3),
                () -> map.putDouble(FAR, 1), () -> map.asIntBuffer().get(FAR / 4), () -> map.get(0, new byte[SIZE]),
                () -> map.put(FAR, new byte[9000]), () -> INTS.getVolatile(map, FAR)))
            faults(access);
        if (!PROMPT) return; // These crash java.
        faults(() -> INTS.compareAndSet(map, FAR, 0, 1));
        faults(() -> map.slice(FAR, 99).mismatch(ByteBuffer.allocate(99)));
    }

    public static void main(String[] args) throws Exception {
        try (FileChannel file = FileChannel.open(Path.of("data"), CREATE, READ, WRITE)) {
            ByteBuffer shared = file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE).put(0, (byte) 5);
            ByteBuffer copy = file.map(FileChannel.MapMode.PRIVATE, 0, SIZE);
            for (int i = 0; i < 5000; i++) shared.getLong(i);
            file.truncate(100);
            touch(copy);
            List.of(shared, shared, shared).parallelStream().forEach(map -> faults(() -> {
                for (;;) map.get(FAR); // While other threads do the same.
            }));
            touch(shared);
            file.write(ByteBuffer.wrap(new byte[] {7}), FAR);
            Check.equal(5, shared.get(0));
            Check.equal(7, shared.get(FAR));
            Check.equal(7, copy.get(FAR));
        }
    }
}
