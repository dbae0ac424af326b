// jdk: 25-
/** Scoped values follow their thread, and are found again after a stack overflow. */
public class ScopedBindings {
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();

    static void descend() {
        ScopedValue.where(DEPTH, DEPTH.get() + 1).run(ScopedBindings::descend);
    }

    public static void main(String[] args) throws Exception {
        ScopedValue.where(DEPTH, 7).run(() -> {
            Check.fails(StackOverflowError.class, ScopedBindings::descend);
            Check.equal(7, DEPTH.get());
        });
        Check.that(!DEPTH.isBound(), "unbound afterwards");
        Crew.run(Thread.ofVirtual().factory(), 100, id -> ScopedValue.where(DEPTH, id).call(() -> {
            Check.equal(id, DEPTH.get());
            Thread.sleep(1);
            Check.equal(id, DEPTH.get());
            return null;
        }));
    }
}
