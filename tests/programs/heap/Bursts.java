// helper
import java.lang.ref.WeakReference;
import java.util.SplittableRandom;

/** Quiet spells, then bursts of live objects that the old generation has no room for: promotions fail. */
public class Bursts {
    /** Each cell is reached twice, so a collection meets objects that it has already had to leave in place. */
    record Cell(int number, Cell previous, Cell skip, Object[] box, WeakReference<Object> weak, String name) { }

    static Cell burst(int length) {
        Cell last = null;
        for (int i = 0; i < length; i++) {
            Object[] box = {new int[] {i}};
            Object referent = i % 2 == 0 ? box[0] : new Object();
            String name = i % 50 == 0 ? Integer.toString(i).intern() : null;
            last = new Cell(i, last, last == null ? null : last.previous(), box, new WeakReference<>(referent), name);
        }
        return last;
    }

    static void check(Cell last, int length) {
        for (Cell cell = last; cell != null; cell = cell.previous()) {
            Check.equal(--length, cell.number());
            Check.equal(length, ((int[]) cell.box()[0])[0]);
            Check.that(length == 0 || cell.skip() == cell.previous().previous(), "both paths lead to one object");
            Check.that(length % 2 == 1 || cell.weak().get() == cell.box()[0], "a live referent is kept");
            Check.that(cell.name() == null || cell.name() == Integer.toString(length).intern(), "the pool is right");
        }
        Check.equal(0, length);
    }

    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 30; round++) {
            int length = 10_000 + random.nextInt(30_000);
            Cell last = burst(length);
            Garbage.make(40);
            check(last, length);
        }
    }
}
