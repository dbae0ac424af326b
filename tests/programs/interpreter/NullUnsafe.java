// flags: -Xint --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
import java.lang.invoke.MethodHandles;
import org.objectweb.asm.Type;

/** Unsafe's methods have no use for their receiver, and must check it all the same. */
public class NullUnsafe {
    static final int HOT = 1500;
    static int classes;

    static void refuses(String name, String descriptor) throws Exception {
        StringBuilder code = new StringBuilder("aconst_null,");
        for (Type type : Type.getArgumentTypes(descriptor.replace("%O", "Ljava/lang/Object;")))
            code.append(type.getSort() == Type.OBJECT ? "aload 0," : type.getSize() == 2 ? "ldc 16L," : "iconst_0,");
        Asm caller = new Asm(55, "NullUnsafe" + classes++).method("static call (%O)V",
                code + "invokevirtual jdk/internal/misc/Unsafe " + name + " " + descriptor + ", return");
        Class<?> cls = MethodHandles.lookup().defineClass(caller.bytes());
        var call = MethodHandles.lookup().unreflect(cls.getDeclaredMethod("call", Object.class));
        for (int i = 0; i < HOT; i++) Check.fails(NullPointerException.class, () -> call.invoke(new long[4]));
    }

    public static void main(String[] args) throws Exception {
        refuses("compareAndSetInt", "(%OJII)Z");
        refuses("compareAndSetLong", "(%OJJJ)Z");
        refuses("compareAndSetReference", "(%OJ%O%O)Z");
        refuses("getAndAddInt", "(%OJI)I");
        refuses("getAndAddLong", "(%OJJ)J");
        refuses("getAndSetInt", "(%OJI)I");
        refuses("getAndSetReference", "(%OJ%O)%O");
        refuses("getIntVolatile", "(%OJ)I");
        refuses("putLong", "(%OJJ)V");
        for (String fence : new String[] {"fullFence", "loadFence", "storeFence"}) refuses(fence, "()V");
    }
}
