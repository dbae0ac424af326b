// flags: -XX:MaxMetaspaceSize=24m
// cjvm only
import java.util.ArrayList;
import java.util.List;

/** Classes that are kept fill metaspace. Dropped ones do not, and neither do definitions that fail. */
public class MetaspaceLimit {
    /** About 100 KB of metaspace. */
    static byte[] large(String head) {
        Asm type = new Asm(55, "public abstract " + head);
        for (int i = 0; i < 1000; i++) type.method("public abstract m" + i + " ()V", null);
        return type.method("public abstract getClass" + (head.startsWith("Final") ? "" : "2") + " ()Ljava/lang/Class;", null).bytes();
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = large("Large"), orphan = large("Orphan extends Missing"), overrider = large("Final");
        Asm.Loader lasting = new Asm.Loader();
        lasting.define("Large", bytes);
        for (int i = 0; i < 300; i++) {
            Check.fails(LinkageError.class, () -> lasting.define("Large", bytes));
            Check.fails(NoClassDefFoundError.class, () -> lasting.define("Orphan", orphan));
            Check.fails(IncompatibleClassChangeError.class, () -> lasting.define("Final", overrider));
        }

        List<Class<?>> kept = new ArrayList<>();
        String failure = null;
        int count = 0;
        try {
            for (; count < 1000; count++) kept.add(new Asm.Loader().define("Large", bytes));
        } catch (OutOfMemoryError e) {
            kept.clear();
            failure = e.getMessage();
        }
        Check.equal("Metaspace", failure);
        Check.that(count > 20, "many classes fit");
        for (int i = 0; i < 3 * count; i++) new Asm.Loader().define("Large", bytes);
    }
}
