// flags: -XX:MetaspaceSize=4m -Xms256m -Xmx256m
// stress: 50000
// cjvm only
import java.lang.ref.WeakReference;

/** Growth past -XX:MetaspaceSize unloads dead classes, although the heap is nearly empty. */
public class MetaspaceMark {
    public static void main(String[] args) {
        byte[] bytes = MetaspaceLimit.large("Large");
        WeakReference<Class<?>> first = new WeakReference<>(new Asm.Loader().define("Large", bytes));
        for (int i = 0; i < 200; i++) new Asm.Loader().define("Large", bytes);
        Check.equal(null, first.get());
    }
}
