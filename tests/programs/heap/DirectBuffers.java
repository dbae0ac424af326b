// flags: -Xmx16m
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Direct memory is limited to the size of the heap by default, and is freed when its buffers die. */
public class DirectBuffers {
    public static void main(String[] args) {
        long limit = args.length > 0 ? Long.parseLong(args[0]) : Runtime.getRuntime().maxMemory();
        List<ByteBuffer> kept = new ArrayList<>();
        OutOfMemoryError error = Check.fails(OutOfMemoryError.class, () -> {
            for (;;) kept.add(ByteBuffer.allocateDirect(3 << 20));
        });
        Check.that(error.getMessage().matches("Cannot reserve 3145728 bytes of direct buffer memory .*limit: " + limit + "\\)"),
                error.getMessage());
        Check.equal(limit / (3 << 20), kept.size());
        kept.clear();
        for (int i = 0; i < 20; i++) Check.equal(0, ByteBuffer.allocateDirect(3 << 20).get(i));
    }
}
