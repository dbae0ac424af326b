// javac: -parameters
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** What java.lang.Class and java.lang.reflect.Array tell and do. */
public class ClassQueries {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.METHOD, ElementType.PARAMETER, ElementType.RECORD_COMPONENT})
    @interface Tag { String value() default "none"; long big() default 1L << 40; float real() default 0.5f; }
    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE)
    @interface Used { }
    sealed interface Shape permits Box { }
    @Tag("box")
    protected record Box<T>(@Tag List<@Used T> items, int size) implements Shape {
        @Used String label(@Tag("width") final long width) throws java.io.IOException { return ""; }
    }

    static void names() throws Exception {
        Check.equal(int[][].class, Class.forName("[[I"));
        Check.equal(Box[].class, Class.forName("[LClassQueries$Box;"));
        for (String name : List.of("int", "java/lang/String", "[V", "[LMissing;", "[Ljava.lang.String", "", "a..b", "[".repeat(256) + "I"))
            Check.fails(ClassNotFoundException.class, () -> Class.forName(name));
        Check.fails(ClassNotFoundException.class, "no/Such", () -> Class.forName("no.Such", false, null));
    }

    static void relatives() {
        class Local { }
        Check.equal(Set.of(Tag.class, Used.class, Shape.class, Box.class), Set.of(ClassQueries.class.getDeclaredClasses()));
        Check.equal(ClassQueries.class, Box.class.getDeclaringClass());
        Check.equal(null, Local.class.getDeclaringClass());
        Check.equal("relatives Local", Local.class.getEnclosingMethod().getName() + " " + Local.class.getSimpleName());
        Check.that(List.of(Box.class.getNestMembers()).containsAll(List.of(ClassQueries.class, Local.class)), "the nest");
        Check.equal(new Class<?>[] {Box.class}, Shape.class.getPermittedSubclasses());
        Check.equal(null, Box.class.getPermittedSubclasses());
        Check.equal(Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL, Box.class.getModifiers());
        Check.equal(new Class<?>[] {Cloneable.class, java.io.Serializable.class}, int[].class.getInterfaces());
        Check.that(Shape.class.getSuperclass() == null && int.class.getSuperclass() == null, "no superclass");
        Check.that(Object.class.isAssignableFrom(Shape.class) && !Object.class.isAssignableFrom(int.class)
                && !long.class.isAssignableFrom(int.class) && !int.class.isInstance(1), "subtypes");
    }

    static void members() throws Exception {
        Tag tag = Box.class.getAnnotation(Tag.class);
        Check.equal("box 1099511627776 0.5", tag.value() + " " + tag.big() + " " + tag.real());
        RecordComponent items = Box.class.getRecordComponents()[0];
        Check.that(items.getGenericSignature() == new String(items.getGenericSignature()).intern(), "a component's signature is interned");
        Check.equal("java.util.List<@ClassQueries$Used() T>", items.getAnnotatedType().toString().replace("s.Used", "s$Used"));
        Check.equal("none", items.getAnnotation(Tag.class).value());
        Check.equal(Box.class.getMethod("items"), items.getAccessor());
        Method label = Box.class.getDeclaredMethod("label", long.class);
        Check.equal("final long width", label.getParameters()[0].toString());
        Check.equal("width", label.getParameters()[0].getAnnotation(Tag.class).value());
        Check.that(label.getAnnotatedReturnType().isAnnotationPresent(Used.class), "a type annotation");
        Check.equal(new Class<?>[] {java.io.IOException.class}, label.getExceptionTypes());
        Check.equal(List.of("items", "size"), Arrays.stream(Box.class.getDeclaredFields()).map(Field::getName).toList());
        Check.that(Arrays.stream(Class.class.getDeclaredFields()).noneMatch(f -> f.getName().startsWith("vm")), "no injected fields");
    }

    static void arrays() {
        long[] longs = (long[]) Array.newInstance(long.class, 2);
        Array.set(longs, 0, 'a');
        Array.setByte(longs, 1, (byte) -1);
        Check.equal(new long[] {97, -1}, longs);
        Check.equal(-1.0, Array.getFloat(longs, 1));
        Check.equal(Long.valueOf(97), Array.get(longs, 0));
        Check.equal(new String[2][3][], Array.newInstance(String[].class, 2, 3));
        Check.fails(IllegalArgumentException.class, "argument type mismatch", () -> Array.getInt(longs, 0));
        Check.fails(IllegalArgumentException.class, "argument type mismatch", () -> Array.set(new short[1], 0, 'a'));
        Check.fails(IllegalArgumentException.class, "array element type mismatch", () -> Array.set(new String[1], 0, 1));
        Check.fails(IllegalArgumentException.class, "Argument is not an array", () -> Array.getLength("text"));
        Check.fails(IllegalArgumentException.class, () -> Array.newInstance(void.class, 1));
        Check.fails(IllegalArgumentException.class, () -> Array.newInstance(int[].class, new int[255]));
        Check.fails(ArrayIndexOutOfBoundsException.class, () -> Array.get(longs, 2));
        Check.fails(IllegalArgumentException.class, null, () -> Array.newInstance(int.class, new int[0]));
        Check.fails(NegativeArraySizeException.class, "-2", () -> Array.newInstance(int.class, 0, -2));
    }

    public static void main(String[] args) throws Exception {
        names();
        relatives();
        members();
        arrays();
    }
}
