import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;

/** An object is finalized if and only if Object's constructor has finished with it (JLS 12.6.1). */
@SuppressWarnings({"deprecation", "removal"})
public class FinalizerRegistration {
    static final List<String> FINALIZED = new CopyOnWriteArrayList<>();
    static Object kept;

    static int check(int value, int refused) {
        if (value == refused) throw new IllegalArgumentException();
        return value;
    }

    static class Root {
        Root(int value) { check(value, -2); }
    }

    static class Middle extends Root {
        Middle(int value) { super(check(value, -1)); }
    }

    static class Late extends Middle {
        Late(int value) { super(value); }

        @Override protected void finalize() { FINALIZED.add("late"); }
    }

    static class Stored implements Serializable {
        private static final long serialVersionUID = 1;

        @Override protected void finalize() { FINALIZED.add("stored"); }
    }

    static void finalizes(int expected, Check.Action action) throws Throwable {
        FINALIZED.clear();
        try {
            action.run();
        } catch (IllegalArgumentException expectedForSome) {
            kept = null;
        }
        for (int round = 0; round < 2 || (round < 1000 && FINALIZED.size() < expected); round++) {
            System.gc();
            System.runFinalization();
            Thread.sleep(2);
        }
        Check.equal(expected, FINALIZED.size());
    }

    public static void main(String[] args) throws Throwable {
        for (int n = 0; n < 50_000; n++) kept = new Middle(n); // Hot before any subclass has a finalizer.
        finalizes(1, () -> new Late(0));
        finalizes(0, () -> new Late(check(0, 0)));
        finalizes(0, () -> new Late(-1));
        finalizes(1, () -> new Late(-2));
        finalizes(3000, () -> { for (int n = 0; n < 3000; n++) new Late(n); });
        finalizes(1, () -> Late.class.getDeclaredConstructor(int.class).newInstance(0));
        finalizes(1, () -> MethodHandles.lookup().findConstructor(Late.class, MethodType.methodType(void.class, int.class)).invoke(0));
        finalizes(1, () -> ((IntFunction<Late>) Late::new).apply(0));

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        finalizes(1, () -> new ObjectOutputStream(bytes).writeObject(new Stored()));
        finalizes(1, () -> new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject());
    }
}
