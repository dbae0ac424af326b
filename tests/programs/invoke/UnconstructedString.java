// cjvm only
import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** A String whose constructor has not run has no array. It joins as an empty one, where java throws. */
public class UnconstructedString {
    public static void main(String[] args) throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        String blank = (String) ((Unsafe) field.get(null)).allocateInstance(String.class);
        Check.equal("<>", "<" + blank + ">");
    }
}
