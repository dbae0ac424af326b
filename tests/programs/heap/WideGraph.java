// flags: -Xmx128m -Xmn64m
/** A chain whose every link leaves objects waiting, so that the collections' stack has to grow. */
public class WideGraph {
    record Leaf(Object unused, int number) { }

    record Link(Leaf before, Link next, Leaf after) { }

    public static void main(String[] args) {
        int length = 600_000;
        Link chain = null;
        for (int i = 0; i < length; i++) chain = new Link(new Leaf(null, i), chain, new Leaf(null, -i));
        System.gc();
        for (; chain != null; chain = chain.next()) {
            length--;
            if (chain.before().number() != length || chain.after().number() != -length) break;
        }
        Check.equal(null, chain);
        Check.equal(0, length);
    }
}
