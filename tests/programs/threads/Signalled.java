// helper
import java.lang.reflect.Field;

/** The programs of signals.sh. */
public class Signalled {
    static void crash() throws ReflectiveOperationException {
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Field instance = unsafe.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe.getMethod("putInt", long.class, int.class).invoke(instance.get(null), 8L, 1);
    }

    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Thread main = Thread.currentThread();
        switch (args[0]) {
            case "crash" -> crash();
            case "outlive" -> new Thread(() -> {
                while (main.isAlive()) Thread.yield();
                System.out.println("last");
            }).start();
            case "exit" -> {
                Crew.start(() -> System.exit(7));
                Thread.sleep(Long.MAX_VALUE);
            }
            default -> {
                ThreadBean.deadlock();
                System.out.println("ready");
                System.in.read();
            }
        }
    }
}
