// helper
import java.io.*;
import java.lang.instrument.*;
import java.nio.file.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.function.Supplier;
import org.objectweb.asm.*;

/** Changes a class of the library for changed-library.sh, as a file for --patch-module or as an agent; and uses it. */
public class LibraryPatcher {
    static byte[] patch(String change, byte[] original) {
        byte[] bytes = original.clone();
        byte version = bytes[7];
        bytes[7] = Opcodes.V17; // ASM may be older than the JDK.
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        for (int i = 0; i < 300; i++) writer.newConst(i + 100_000); // Moves every entry, and widens every ldc.
        String[] words = change.split(":");
        new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM9, writer) {
            String rename(String field) { return words[1].equals("rename") && field.equals(words[2]) ? "renamed" : field; }

            @Override public FieldVisitor visitField(int flags, String name, String type, String signature, Object value) {
                return super.visitField(flags, rename(name), type, signature, value);
            }

            @Override public MethodVisitor visitMethod(int flags, String name, String type, String signature, String[] thrown) {
                boolean isChosen = name.equals(words[2]);
                if (isChosen && words[1].equals("remove")) return null;
                return new MethodVisitor(Opcodes.ASM9, super.visitMethod(flags, name, type, signature, thrown)) {
                    @Override public void visitFieldInsn(int opcode, String owner, String field, String descriptor) {
                        super.visitFieldInsn(opcode, owner, owner.equals(words[0]) ? rename(field) : field, descriptor);
                    }

                    @Override public void visitCode() {
                        if (!isChosen || !words[1].equals("mark")) return;
                        super.visitLdcInsn("patched");
                        super.visitLdcInsn("yes");
                        super.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/System", "setProperty",
                                "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;", false);
                        super.visitInsn(Opcodes.POP);
                    }
                };
            }
        }, ClassReader.SKIP_DEBUG);
        bytes = writer.toByteArray();
        bytes[7] = version;
        return bytes;
    }

    public static void premain(String change, Instrumentation instrumentation) throws Exception {
        String wanted = change.substring(0, change.indexOf(':'));
        boolean isLate = change.endsWith(":late");
        for (int i = 0; isLate && i < 300; i++) use();
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
                return name.equals(wanted) ? patch(change, bytes) : null;
            }
        }, true);
        if (isLate) instrumentation.retransformClasses(Class.forName(wanted.replace('/', '.')));
    }

    record Point(int x) { }

    static void use() throws IOException {
        Check.equal(List.of("a", "b"), Collections.list(new StringTokenizer("a b")));
        BufferedReader reader = new BufferedReader(new StringReader("one\r\ntwo\r\nthree\r\n"));
        for (String line : List.of("one", "two", "three")) Check.equal(line, reader.readLine());
        Check.equal(2, "a  b".split("\\s+").length);
        Check.equal("Point[x=1]", new Point(1).toString());
        Supplier<Object> proxy = () -> java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (p, m, a) -> null);
        ((Runnable) proxy.get()).run();
    }

    /** With CLASS:ACTION:MEMBER, writes that class under patch/. The actions are mark, rename, remove and none. */
    public static void main(String[] args) throws IOException {
        if (args.length == 0) {
            use();
            System.out.println("patched: " + System.getProperty("patched", "no"));
            return;
        }
        String file = args[0].split(":")[0] + ".class";
        Files.createDirectories(Path.of("patch", file).getParent());
        try (InputStream in = Object.class.getResourceAsStream("/" + file)) {
            Files.write(Path.of("patch", file), patch(args[0], in.readAllBytes()));
        }
    }
}
