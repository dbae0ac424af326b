import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.BufferOverflowException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import java.util.Random;

/** Buffers against shifts, and the UTF-8 coder on arrays against the same coder on other buffers. */
public class NioBuffers {
    static final Random RANDOM = new Random(7);

    static long bytesAt(ByteBuffer buffer, int at, int size) {
        long value = 0;
        for (int i = 0; i < size; i++)
            value = value << 8 | buffer.get(at + (buffer.order() == ByteOrder.BIG_ENDIAN ? i : size - 1 - i)) & 0xff;
        return value;
    }

    static void accessors(ByteBuffer buffer) {
        for (int round = 0; round < 300; round++) {
            long x = RANDOM.nextLong();
            int at = RANDOM.nextInt(8);
            buffer.put(at, (byte) x).putShort(at + 1, (short) x).putChar(at + 3, (char) x).putInt(at + 5, (int) x);
            buffer.putLong(at + 9, x).putDouble(at + 17, x).putFloat(at + 25, x);
            Check.equal((byte) x + (short) x + (char) x, buffer.get(at) + buffer.getShort(at + 1) + buffer.getChar(at + 3));
            Check.equal(2 * (x & 0xffff), bytesAt(buffer, at + 1, 2) + bytesAt(buffer, at + 3, 2));
            Check.equal((int) x, (int) bytesAt(buffer, at + 5, 4));
            Check.equal(x, bytesAt(buffer, at + 9, 8));
            Check.equal(x + (int) x, buffer.getLong(at + 9) + buffer.getInt(at + 5));
            Check.equal((double) x + (float) x, buffer.getDouble(at + 17) + buffer.getFloat(at + 25));
            Check.equal((short) bytesAt(buffer, 2, 2), buffer.asShortBuffer().get(1));
            Check.equal(bytesAt(buffer, 2, 2), buffer.asCharBuffer().get(1));
            Check.equal(bytesAt(buffer, 8, 8), buffer.asLongBuffer().get(1));
            Check.equal((double) x, buffer.asDoubleBuffer().put(1, x).get(1));
            buffer.asIntBuffer().put(1, (int) x);
            Check.equal((int) x, (int) bytesAt(buffer, 4, 4));

            buffer.position(at).put((byte) x).putShort((short) x).putChar((char) x).putInt((int) x).putLong(x);
            buffer.putFloat(x).putDouble(x).flip().position(at);
            Check.equal((byte) x + (short) x + (char) x, buffer.get() + buffer.getShort() + buffer.getChar());
            Check.equal(x + (int) x, buffer.getInt() + buffer.getLong());
            Check.equal((double) x + (float) x, buffer.getFloat() + buffer.getDouble());
            buffer.position(buffer.limit() - 3);
            Check.fails(BufferUnderflowException.class, () -> buffer.getInt());
            Check.fails(BufferOverflowException.class, () -> buffer.putInt(1));
            Check.fails(IndexOutOfBoundsException.class, () -> buffer.getShort(buffer.limit() - 1));
            Check.fails(IndexOutOfBoundsException.class, () -> buffer.put(-1, (byte) 0));
            Check.fails(ReadOnlyBufferException.class, () -> buffer.asReadOnlyBuffer().putShort(0, (short) 1));
            Check.equal(3, buffer.remaining());
            buffer.clear();
        }
    }

    static String randomText() {
        int[] limits = {0x80, 0x80, 0x800, 0x10000, 0x110000};
        StringBuilder text = new StringBuilder();
        for (int run = RANDOM.nextInt(6); run >= 0; run--)
            for (int limit = limits[RANDOM.nextInt(limits.length)], n = RANDOM.nextInt(limit > 0x80 ? 4 : 40); n > 0; n--)
                text.appendCodePoint(RANDOM.nextInt(limit));
        return text.toString();
    }

    static String decode(ByteBuffer from, int room) {
        CharBuffer to = CharBuffer.allocate(room + 3).position(3).slice();
        CharsetDecoder decoder = UTF_8.newDecoder();
        CoderResult result = decoder.decode(from, to, false);
        return result + " " + from.position() + " " + to.flip();
    }

    static String encode(CharBuffer from, int room) {
        ByteBuffer to = ByteBuffer.allocate(room + 3).position(3).slice();
        CharsetEncoder encoder = UTF_8.newEncoder();
        CoderResult result = encoder.encode(from, to, false);
        return result + " " + from.position() + " " + to.position() + Arrays.toString(to.array());
    }

    static void coder() throws IOException {
        byte[] troublesome = {(byte) 0x80, (byte) 0xa0, (byte) 0xc0, (byte) 0xc2, (byte) 0xe0, (byte) 0xed, (byte) 0xf0, 0};
        StringBuilder all = new StringBuilder();
        for (int round = 0; round < 1000; round++) {
            String text = randomText();
            byte[] bytes = text.getBytes(UTF_8);
            all.append(new String(bytes, UTF_8));
            for (int n = RANDOM.nextInt(3), at = RANDOM.nextInt(bytes.length + 1); n > 0 && at < bytes.length; n--)
                bytes[at++] = troublesome[RANDOM.nextInt(troublesome.length)];
            int room = RANDOM.nextInt(120);
            Check.equal(decode(ByteBuffer.wrap(bytes).asReadOnlyBuffer(), room), decode(ByteBuffer.wrap(bytes), room));
            Check.equal(encode(CharBuffer.wrap(text), room), encode(CharBuffer.wrap(text.toCharArray()), room));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Writer out = new OutputStreamWriter(bytes, UTF_8)) {
            out.append(all);
        }
        StringWriter back = new StringWriter();
        new InputStreamReader(new ByteArrayInputStream(bytes.toByteArray()), UTF_8).transferTo(back);
        Check.that(back.toString().contentEquals(all), "the text survives a round trip");
    }

    public static void main(String[] args) throws IOException {
        for (ByteOrder order : new ByteOrder[] {ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN}) {
            accessors(ByteBuffer.allocate(48).position(8).slice().order(order));
            accessors(ByteBuffer.allocateDirect(40).order(order));
        }
        coder();
    }
}
