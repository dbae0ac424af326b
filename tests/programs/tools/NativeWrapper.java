// helper
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.security.ProtectionDomain;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.Adler32;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** An agent of retransformation.sh, which wraps native methods of the JDK twice: a library's, and a built-in. */
public class NativeWrapper implements ClassFileTransformer, Opcodes {
    static final Set<String> WRAPPED = ConcurrentHashMap.newKeySet();

    private final String prefix;

    NativeWrapper(String prefix) { this.prefix = prefix; }

    public static void premain(String arguments, Instrumentation vm) {
        for (String prefix : new String[] {"one_", "two_"}) {
            NativeWrapper wrapper = new NativeWrapper(prefix);
            vm.addTransformer(wrapper);
            vm.setNativeMethodPrefix(wrapper, prefix);
        }
    }

    @Override public byte[] transform(ClassLoader loader, String owner, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (!owner.equals("java/util/zip/Adler32") && !owner.equals("sun/management/VMManagementImpl")) return null;
        bytes[7] = V17; // So that an older ASM reads it.
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(bytes).accept(new ClassVisitor(ASM9, writer) {
            @Override public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                if ((access & ACC_NATIVE) == 0) return super.visitMethod(access, name, type, generic, thrown);
                WRAPPED.add(prefix.concat(name));
                forward(super.visitMethod(access & ~ACC_NATIVE, name, type, null, null), access, owner, prefix.concat(name), type);
                return super.visitMethod(access, prefix.concat(name), type, generic, thrown);
            }
        }, 0);
        return writer.toByteArray();
    }

    static void forward(MethodVisitor code, int access, String owner, String name, String type) {
        boolean isStatic = (access & ACC_STATIC) != 0;
        int slot = 0;
        if (!isStatic) code.visitVarInsn(ALOAD, slot++);
        for (Type argument : Type.getArgumentTypes(type)) {
            code.visitVarInsn(argument.getOpcode(ILOAD), slot);
            slot += argument.getSize();
        }
        code.visitMethodInsn(isStatic ? INVOKESTATIC : INVOKESPECIAL, owner, name, type, false);
        code.visitInsn(Type.getReturnType(type).getOpcode(IRETURN));
        code.visitMaxs(0, 0);
    }

    public static void main(String[] args) {
        Adler32 sum = new Adler32();
        sum.update(1);
        Check.equal(0x20002, sum.getValue());
        Check.that(ManagementFactory.getThreadMXBean().getThreadCount() > 0, "threads are counted");
        Check.that(WRAPPED.containsAll(Set.of("two_one_update", "two_one_getLiveThreadCount")), "both were wrapped");
    }
}
