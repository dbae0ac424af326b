// helper
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.zip.Deflater;
import org.objectweb.asm.Opcodes;

/** Writes the first inputs of the class and jimage fuzzers into folders of those names. */
final class FuzzSeeds {
    private static final String STRINGS = "\0m\0p\0C\0class\0zip\0compact-cp\0(L;)V\0";

    private FuzzSeeds() { }

    private static ByteBuffer buffer() { return ByteBuffer.allocate(512).order(ByteOrder.nativeOrder()); }

    private static byte[] contents(ByteBuffer buffer) { return Arrays.copyOf(buffer.array(), buffer.position()); }

    private static byte[] packed(byte[] bytes, String method, int plainSize) {
        return contents(buffer().putInt(0xcafefafa).putLong(bytes.length).putLong(plainSize).putInt(STRINGS.indexOf(method))
                .putInt(-1).put((byte) 1).put(bytes));
    }

    private static byte[] zipped(byte[] bytes) {
        Deflater deflater = new Deflater();
        deflater.setInput(bytes);
        deflater.finish();
        ByteBuffer out = buffer();
        deflater.deflate(out);
        return packed(contents(out), "zip", bytes.length);
    }

    /** An image of the one resource /m/p/C.class. */
    private static byte[] image(byte[] resource, int plainSize) {
        byte[] location = {8, 1, 16, 3, 24, 5, 32, 7, 48, (byte) (resource.length == plainSize ? 0 : resource.length), 56, (byte) plainSize, 0};
        ByteBuffer out = buffer();
        for (int word : new int[] {0xcafedada, 0x10000, 0, 1, 1, location.length, STRINGS.length(), -1, 0}) out.putInt(word);
        return contents(out.put(location).put(STRINGS.getBytes(StandardCharsets.ISO_8859_1)).put(resource));
    }

    private static void write(Path folder, byte[] seed) throws IOException {
        Files.write(folder.resolve("seed-" + Integer.toHexString(Arrays.hashCode(seed))), seed);
    }

    public static void main(String[] args) throws IOException {
        Path classes = Path.of(args[0], "class"), images = Path.of(args[0], "jimage");
        byte[] plain = HexFormat.of().parseHex("cafebabe0000003d000401000143070001010008284c702f433b2956ee");
        byte[] compact = packed(HexFormat.of().parseHex("cafebabe0000003d000417a507000119bca3c003a5ee"), "compact-cp", plain.length);
        for (byte[] resource : List.of(plain, compact, zipped(plain), zipped(compact))) write(images, image(resource, plain.length));

        for (int version : new int[] {Opcodes.V1_5, Opcodes.V1_6, Opcodes.V11}) {
            for (VerifierRules.Rule rule : VerifierRules.RULES) write(classes, rule.assemble(version).bytes());
            for (int seed = 0; seed < 30; seed++) {
                Asm g = new Asm(version, "G");
                MethodGenerator.Callee method = new MethodGenerator.Callee(Opcodes.INVOKEVIRTUAL, "m", "GIJ", 'I', 0);
                new MethodGenerator(new Random(seed * 7919L + version), g.writer.visitMethod(0, "m", method.descriptor(), null, null),
                        List.of(method), version == Opcodes.V1_5).write(method, seed);
                write(classes, g.bytes());
            }
        }
        for (Class<?> compiled : List.of(Check.class, Check.Action.class, VerifierRules.Rule.class, Asm.Loader.class))
            write(classes, compiled.getResourceAsStream(compiled.getName() + ".class").readAllBytes());
    }
}
