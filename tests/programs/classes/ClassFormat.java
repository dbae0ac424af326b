import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** The format checks of JVMS 4.8 give java's errors and messages. */
public class ClassFormat {
    static final int NEWEST = Runtime.version().feature() + 44;

    /** A class file in which any item can be set. */
    static final class Raw {
        final List<byte[]> pool = new ArrayList<>(), fields = new ArrayList<>(), methods = new ArrayList<>();
        final List<byte[]> attributes = new ArrayList<>(), interfaces = new ArrayList<>();
        int major = 61, minor, flags = 0x21, self = type("T"), parent = type("java/lang/Object");

        int entry(int tag, byte[] body) {
            pool.add(join(new byte[] {(byte) tag}, body));
            return pool.size();
        }

        int text(String text) { return entry(1, join(u2(text.length()), text.getBytes(StandardCharsets.ISO_8859_1))); }

        int type(String name) { return entry(7, u2(text(name))); }

        int member(int tag, String name, String descriptor) {
            return entry(tag, u2(self, entry(12, u2(text(name), text(descriptor)))));
        }

        byte[] attribute(String name, byte[] body) { return join(u2(text(name), 0, body.length), body); }

        void add(String name, int... items) { attributes.add(attribute(name, u2(items))); }

        void field(int access, String name, String descriptor, byte[]... table) {
            fields.add(join(u2(access, text(name), text(descriptor), table.length), join(table)));
        }

        void method(int access, String name, String descriptor, byte[]... table) {
            methods.add(join(u2(access, text(name), text(descriptor), table.length), join(table)));
        }

        /** Two instructions and two locals. */
        byte[] code(byte[] handlers, byte[]... table) {
            return attribute("Code", join(u2(1, 2, 0, 2, 0xb1, handlers.length / 8), handlers, u2(table.length), join(table)));
        }

        void inCode(byte[]... table) { method(8, "m", "()V", code(u2(), table)); }

        byte[] bytes() {
            return join(u2(0xcafe, 0xbabe, minor, major, pool.size() + 1), join(pool.toArray(byte[][]::new)),
                    u2(flags, self, parent), counted(interfaces), counted(fields), counted(methods), counted(attributes));
        }
    }

    static byte[] u2(int... items) {
        byte[] bytes = new byte[2 * items.length];
        for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) (items[i / 2] >> (i % 2 == 0 ? 8 : 0));
        return bytes;
    }

    static byte[] join(byte[]... parts) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (byte[] part : parts) out.writeBytes(part);
        return out.toByteArray();
    }

    static byte[] counted(List<byte[]> items) { return join(u2(items.size()), join(items.toArray(byte[][]::new))); }

    static Class<?> define(Consumer<Raw> change) {
        Raw raw = new Raw();
        change.accept(raw);
        return new Asm.Loader().define("T", raw.bytes());
    }

    /** A message that ends in a space goes on with "in class file T". */
    static void refused(String message, Consumer<Raw> change) {
        Check.fails(ClassFormatError.class, message.endsWith(" ") ? message + "in class file T" : message, () -> define(change));
    }

    static void version(int major, int minor, String part) {
        Error error = Check.fails(UnsupportedClassVersionError.class, () -> define(r -> { r.major = major; r.minor = minor; }));
        Check.that(error.getMessage().contains(part), error.getMessage());
    }

    static void header() {
        version(44, 0, "(class file version 44.0) was compiled with an invalid major version");
        version(NEWEST + 1, 0, "only recognizes class file versions up to " + NEWEST + ".0");
        version(56, 1, "invalid non-zero minor version");
        version(NEWEST - 1, 0xffff, "preview features that are unsupported");
        version(NEWEST, 0xffff, "Try running with '--enable-preview'");
        define(r -> { r.major = 45; r.minor = 3; });
        define(r -> { r.major = 55; r.minor = 7; });
        define(r -> r.major = NEWEST);

        byte[] good = new Raw().bytes();
        Check.fails(ClassFormatError.class, "Incompatible magic value 0 in class file <Unknown>", () -> new Asm.Loader().define(null, new byte[8]));
        Check.fails(ClassFormatError.class, "Truncated class file", () -> new Asm.Loader().define("T", Arrays.copyOf(good, good.length - 1)));
        Check.fails(ClassFormatError.class, "Extra bytes at the end of class file T", () -> new Asm.Loader().define("T", join(good, u2(0))));
        Check.fails(NoClassDefFoundError.class, "T is not a class because access_flag ACC_MODULE is set", () -> define(r -> r.flags = 0x8000));
        refused("Illegal class modifiers in class T: 0x410", r -> r.flags = 0x410);
        refused("Illegal class modifiers in class T: 0x200", r -> r.flags = 0x200);
        Check.equal(0x600, define(r -> { r.flags = 0x200; r.major = 49; }).getModifiers());
        refused("Invalid this class index 1 in constant pool ", r -> r.self = 1);
        refused("Invalid superclass index 0 ", r -> r.parent = 0);
        refused("Bad superclass name ", r -> r.parent = r.type("[I"));
        refused("Interfaces must have java.lang.Object as superclass ", r -> { r.flags = 0x600; r.parent = r.type("java/lang/Number"); });
        refused("Interface name has bad constant pool index 1 ", r -> r.interfaces.add(u2(1)));
        refused("Duplicate interface name \"java/lang/Runnable\" ", r -> {
            for (int i = 0; i < 2; i++) r.interfaces.add(u2(r.type("java/lang/Runnable")));
        });
    }

    static void pool() {
        refused("Unknown constant tag 2 ", r -> r.entry(2, u2(0)));
        refused("Unknown constant tag 19 ", r -> r.entry(19, u2(1)));
        refused("Class file version does not support constant tag 16 ", r -> { r.major = 50; r.entry(16, u2(r.text("()V"))); });
        refused("Invalid constant pool entry 5 ", r -> r.entry(5, u2(0, 0, 0, 0)));
        refused("Invalid constant pool index 2 ", r -> r.entry(8, u2(2)));
        refused("Invalid constant pool index 900 ", r -> r.entry(9, u2(2, 900)));
        refused("Illegal UTF8 string in constant pool ", r -> r.text("\u00f0"));
        refused("Illegal class name \"a.b\" ", r -> r.type("a.b"));
        refused("Array type descriptor has more than 255 dimensions ", r -> r.type("[".repeat(256) + "I"));
        define(r -> r.type("[".repeat(255) + "I"));
        refused("Field \"f\" in class T has illegal signature \"()V\"", r -> r.member(9, "f", "()V"));
        refused("Method \"m\" in class T has illegal signature \"I\"", r -> r.member(10, "m", "I"));
        refused("Method \"<init>\" in class T has illegal signature \"()I\"", r -> r.member(10, "<init>", "()I"));
        refused("Bad method name at constant pool index 5 ", r -> r.member(10, "<clinit>", "()V"));
        refused("Bad method handle kind at constant pool index 9 ", r -> r.entry(15, join(new byte[] {10}, u2(r.member(10, "m", "()V")))));
        refused("Invalid constant pool index 8 in class file T (not a field)", r -> r.entry(15, join(new byte[] {1}, u2(r.member(10, "m", "()V")))));
        refused("Bad constructor name at constant pool index 5 ", r -> r.entry(15, join(new byte[] {8}, u2(r.member(10, "m", "()V")))));
        refused("Missing BootstrapMethods attribute ", r -> r.member(18, "m", "()V"));
        refused("Short length on BootstrapMethods ", r -> { r.member(18, "m", "()V"); r.add("BootstrapMethods", 0); });
    }

    static void overlongText() throws ReflectiveOperationException {
        String overlong = "\u00c1\u0081\u00e0\u0081\u0082";
        Class<?> old = define(r -> {
            r.major = 47;
            r.field(0x19, "f", "Ljava/lang/String;", r.attribute("ConstantValue", u2(r.entry(8, u2(r.text(overlong))))));
        });
        Check.equal("AB", old.getField("f").get(null));
        refused("Illegal UTF8 string in constant pool ", r -> { r.major = 48; r.text(overlong); });
        refused("Illegal UTF8 string in constant pool ", r -> { r.major = 47; r.text("\0"); });
    }

    static void members() {
        refused("Illegal field name \"a/b\" in class T", r -> r.field(0, "a/b", "I"));
        refused("Illegal field name \"a-b\" in class T", r -> { r.major = 48; r.field(0, "a-b", "I"); });
        define(r -> r.field(0, "<a-b>", "I"));
        refused("Illegal method name \"<m>\" in class T", r -> r.method(0x100, "<m>", "()V"));
        refused("Field \"f\" in class T has illegal signature \"V\"", r -> r.field(0, "f", "V"));
        refused("Class name is empty or contains illegal character in descriptor ", r -> r.method(0x100, "m", "(ILa.b;)V"));
        refused("Illegal field modifiers in class T: 0x50", r -> r.field(0x50, "f", "I"));
        refused("Illegal field modifiers in class T: 0x9", r -> { r.flags = 0x600; r.field(9, "f", "I"); });
        refused("Method m in class T has illegal modifiers: 0x402", r -> r.method(0x402, "m", "()V"));
        refused("Method m in class T has illegal modifiers: 0xC00", r -> { r.major = 60; r.method(0xc00, "m", "()V"); });
        define(r -> r.method(0xc00, "m", "()V"));
        refused("Method m in class T has illegal modifiers: 0x1", r -> { r.major = 51; r.flags = 0x600; r.method(1, "m", "()V", r.code(u2())); });
        refused("Method <clinit> is not static ", r -> r.method(0, "<clinit>", "()V", r.code(u2())));
        refused("Duplicate field name \"f\" with signature \"I\" ", r -> { r.field(0, "f", "I"); r.field(8, "f", "I"); });
        refused("Duplicate method name \"m\" with signature \"()V\" ", r -> { r.inCode(); r.inCode(); });
        refused("Too many arguments in method signature ", r -> r.method(0x108, "m", "(" + "J".repeat(128) + ")V"));
        refused("Absent Code attribute in method that is not native or abstract ", r -> r.method(0, "m", "()V"));
        refused("Code attribute in native or abstract methods ", r -> r.method(0x100, "m", "()V", r.code(u2())));
        refused("Multiple Code attributes ", r -> r.method(0, "m", "()V", r.code(u2()), r.code(u2())));
        refused("Arguments can't fit into locals ", r -> r.method(0, "m", "(J)V", r.code(u2())));
        refused("Inconsistent constant value type ", r -> r.field(8, "f", "J", r.attribute("ConstantValue", u2(r.entry(3, u2(0, 0))))));
        define(r -> r.field(0, "f", "J", r.attribute("ConstantValue", u2(999))));
    }

    static void attributes() {
        refused("Illegal exception table range ", r -> r.method(8, "m", "()V", r.code(u2(1, 1, 0, 0))));
        refused("Illegal exception table handler ", r -> r.method(8, "m", "()V", r.code(u2(0, 2, 2, 0))));
        refused("Catch type in exception table has bad constant type ", r -> r.method(8, "m", "()V", r.code(u2(0, 2, 0, 1))));
        refused("Invalid pc in LineNumberTable ", r -> r.inCode(r.attribute("LineNumberTable", u2(1, 2, 7))));
        refused("LineNumberTable attribute has wrong length ", r -> r.inCode(r.attribute("LineNumberTable", u2(0, 0))));
        refused("Invalid index 1 in LocalVariableTable ", r -> r.inCode(r.attribute("LocalVariableTable", u2(1, 0, 2, 1, r.text("J"), 1))));
        refused("Duplicated LocalVariableTable attribute entry for 'T' ", r -> {
            byte[] table = r.attribute("LocalVariableTable", u2(1, 0, 2, 1, r.text("I"), 0));
            r.inCode(table, table);
        });
        refused("LVTT entry for 'T' in class file T does not match any LVT entry", r -> r.inCode(
                r.attribute("LocalVariableTypeTable", u2(1, 0, 2, 1, 1, 1)), r.attribute("LocalVariableTable", u2(1, 0, 2, 1, r.text("I"), 0))));
        refused("Multiple SourceFile attributes ", r -> { r.add("SourceFile", 1); r.add("SourceFile", 1); });
        refused("Wrong SourceFile attribute length ", r -> r.add("SourceFile", 1, 1));
        refused("Class is both outer and inner class ", r -> r.add("InnerClasses", 1, 2, 2, 0, 0));
        refused("Duplicate entry in InnerClasses attribute ", r -> r.add("InnerClasses", 2, 2, 4, 0, 0, 2, 4, 0, 0));
        refused("Invalid class index in EnclosingMethod attribute ", r -> r.add("EnclosingMethod", 0, 0));
        refused("Nest-host class_info_index 1 has bad constant type ", r -> r.add("NestHost", 1));
        refused("Conflicting NestHost and NestMembers attributes ", r -> { r.add("NestHost", 4); r.add("NestMembers", 0); });
        refused("PermittedSubclasses attribute in final class file T", r -> { r.flags = 0x31; r.add("PermittedSubclasses", 1, 4); });
        refused("Invalid constant pool index 2 for name in Record attribute ", r -> r.add("Record", 1, 2, 1, 0));

        // An attribute that is newer than its file is neither checked nor believed.
        Class<?> old = define(r -> { r.major = 54; r.add("NestHost", 999); r.add("PermittedSubclasses", 999); r.add("Unknown", 1); });
        Check.equal(old, old.getNestHost());
        Check.that(!old.isSealed(), "not sealed");
        Check.that(define(r -> r.add("Synthetic")).isSynthetic(), "the attribute stands for the flag");
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        header();
        pool();
        overlongText();
        members();
        attributes();
    }
}
