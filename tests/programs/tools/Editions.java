// helper
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.util.Arrays;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * An agent that redefines a class as a numbered edition of its own class file. In edition N,
 * <ul>
 * <li>each call of {@link #number} is the constant N, and some padding;
 * <li>each # in a string or an annotation is N;
 * <li>lines are numbered from 1000 times the last digit of N;
 * <li>a method whose name begins with "odd" is empty if N is even;
 * <li>the constant pool has another order.
 * </ul>
 */
public class Editions {
    static Instrumentation vm;

    public static void premain(String arguments, Instrumentation given) { vm = given; }

    public static int number() { return 0; }

    static void install(int number, Class<?>... classes) throws Exception {
        vm.redefineClasses(Arrays.stream(classes)
                .map(cls -> new ClassDefinition(cls, of(cls.getName(), number)))
                .toArray(ClassDefinition[]::new));
    }

    static byte[] of(String name, int number) {
        ClassWriter writer = new ClassWriter(0);
        for (int i = number * 97 % 300; i > 0; i--) writer.newUTF8("padding " + i);
        try (InputStream in = Editions.class.getResourceAsStream(name + ".class")) {
            new ClassReader(in).accept(new Editor(writer, number), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.toByteArray();
    }

    private static final class Editor extends ClassVisitor {
        private final int number;

        Editor(ClassWriter writer, int number) {
            super(Opcodes.ASM9, writer);
            this.number = number;
        }

        Object stamped(Object value) { return value instanceof String text ? text.replace("#", "" + number) : value; }

        AnnotationVisitor stamping(AnnotationVisitor next) {
            return new AnnotationVisitor(api, next) {
                @Override public void visit(String name, Object value) { super.visit(name, stamped(value)); }
            };
        }

        @Override public AnnotationVisitor visitAnnotation(String type, boolean visible) {
            return stamping(super.visitAnnotation(type, visible));
        }

        @Override public FieldVisitor visitField(int access, String name, String type, String signature, Object value) {
            return new FieldVisitor(api, super.visitField(access, name, type, signature, value)) {
                @Override public AnnotationVisitor visitAnnotation(String type, boolean visible) {
                    return stamping(super.visitAnnotation(type, visible));
                }
            };
        }

        @Override public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
            MethodVisitor method = super.visitMethod(access, name, type, signature, thrown);
            if (name.startsWith("odd") && number % 2 == 0) {
                method.visitInsn(Opcodes.RETURN);
                method.visitMaxs(0, 2);
                return null;
            }
            return new MethodVisitor(api, method) {
                @Override public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
                    if (owner.equals("Editions") && name.equals("number")) {
                        for (int i = 0; i < number % 3; i++) super.visitInsn(Opcodes.NOP);
                        super.visitLdcInsn(number);
                    } else {
                        super.visitMethodInsn(opcode, owner, name, type, isInterface);
                    }
                }

                @Override public void visitLdcInsn(Object value) { super.visitLdcInsn(stamped(value)); }

                @Override public void visitInvokeDynamicInsn(String name, String type, Handle bootstrap, Object... arguments) {
                    super.visitInvokeDynamicInsn(name, type, bootstrap, Arrays.stream(arguments).map(Editor.this::stamped).toArray());
                }

                @Override public void visitLineNumber(int line, Label start) { super.visitLineNumber(line + number % 10 * 1000, start); }

                @Override public AnnotationVisitor visitAnnotationDefault() { return stamping(super.visitAnnotationDefault()); }

                @Override public AnnotationVisitor visitAnnotation(String type, boolean visible) {
                    return stamping(super.visitAnnotation(type, visible));
                }

                @Override public AnnotationVisitor visitParameterAnnotation(int parameter, String type, boolean visible) {
                    return stamping(super.visitParameterAnnotation(parameter, type, visible));
                }
            };
        }
    }
}
