// flags: --add-opens java.base/jdk.internal.loader=ALL-UNNAMED
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;

/** A method handle can give even a private method a null receiver, and an intrinsic must leave that call to Java. */
public class NullReceiver {
    public static void main(String[] args) throws Throwable {
        Class<?> loader = Class.forName("jdk.internal.loader.BuiltinClassLoader");
        MethodHandle find = MethodHandles.privateLookupIn(loader, MethodHandles.lookup())
                .findVirtual(loader, "findMiscResource", MethodType.methodType(List.class, String.class));
        for (int i = 0; i < 3000; i++) Check.fails(NullPointerException.class, () -> find.invoke(null, "absent"));
    }
}
