/** Linked structures: a balanced tree, a trie of words, and a cache that forgets its least recent entry. */
public class SearchTrees {
    static int state = 3;

    static int random(int bound) {
        state ^= state << 13;
        state ^= state >>> 17;
        state ^= state << 5;
        return (state >>> 1) % bound;
    }

    static final class Avl {
        final int key;
        int height = 1;
        Avl left, right;

        Avl(int key) {
            this.key = key;
        }

        static int heightOf(Avl tree) {
            return tree == null ? 0 : tree.height;
        }

        private int tilt() {
            return heightOf(left) - heightOf(right);
        }

        private Avl measured() {
            height = 1 + Math.max(heightOf(left), heightOf(right));
            return this;
        }

        private Avl rotateRight() {
            Avl top = left;
            left = top.right;
            top.right = measured();
            return top.measured();
        }

        private Avl rotateLeft() {
            Avl top = right;
            right = top.left;
            top.left = measured();
            return top.measured();
        }

        static Avl insert(Avl tree, int key) {
            if (tree == null) return new Avl(key);
            if (key < tree.key) tree.left = insert(tree.left, key);
            else if (key > tree.key) tree.right = insert(tree.right, key);
            int tilt = tree.tilt();
            if (tilt > 1 && tree.left.tilt() < 0) tree.left = tree.left.rotateLeft();
            if (tilt < -1 && tree.right.tilt() > 0) tree.right = tree.right.rotateRight();
            return tilt > 1 ? tree.rotateRight() : tilt < -1 ? tree.rotateLeft() : tree.measured();
        }

        static boolean contains(Avl tree, int key) {
            while (tree != null && tree.key != key) tree = key < tree.key ? tree.left : tree.right;
            return tree != null;
        }
    }

    static final class Trie {
        private final Trie[] children = new Trie[8];
        private boolean isWord;

        void add(CharSequence word) {
            Trie node = this;
            for (int i = 0; i < word.length(); i++) {
                int letter = word.charAt(i) - 'a';
                if (node.children[letter] == null) node.children[letter] = new Trie();
                node = node.children[letter];
            }
            node.isWord = true;
        }

        /** The words that differ from the rest of this one in at most so many letters. */
        int near(String word, int at, int mistakes) {
            if (at == word.length()) return isWord ? 1 : 0;
            int count = 0;
            for (int letter = 0; letter < children.length; letter++) {
                int left = word.charAt(at) == 'a' + letter ? mistakes : mistakes - 1;
                if (left >= 0 && children[letter] != null) count += children[letter].near(word, at + 1, left);
            }
            return count;
        }
    }

    static final class Cache {
        private static final class Entry {
            int key = -1;
            Entry newer = this, older = this;
        }

        private final Entry[] byKey = new Entry[4096];
        private final Entry ring = new Entry();
        private int size, hits;

        void touch(int key) {
            Entry entry = byKey[key];
            if (entry != null) {
                hits++;
            } else if (size < 500) {
                entry = new Entry();
                size++;
            } else {
                entry = ring.newer;
                byKey[entry.key] = null;
            }
            entry.older.newer = entry.newer;
            entry.newer.older = entry.older;
            entry.older = ring.older;
            entry.newer = ring;
            ring.older = entry.older.newer = byKey[key] = entry;
            entry.key = key;
        }
    }

    static String word() {
        char[] letters = new char[3 + random(6)];
        for (int i = 0; i < letters.length; i++) letters[i] = (char) ('a' + random(8));
        return new String(letters);
    }

    public static void main(String[] args) {
        Avl tree = null;
        int found = 0;
        for (int i = 0; i < 30_000; i++) tree = Avl.insert(tree, random(100_000));
        for (int i = 0; i < 200_000; i++) if (Avl.contains(tree, random(100_000))) found++;
        System.out.println("height " + tree.height + ", found " + found);

        Trie trie = new Trie();
        int near = 0;
        for (int i = 0; i < 10_000; i++) trie.add(word());
        for (int i = 0; i < 1500; i++) near += trie.near(word(), 0, 1);
        Cache cache = new Cache();
        for (int i = 0; i < 400_000; i++) cache.touch(random(1 + random(4096)));
        System.out.println("near " + near + ", hits " + cache.hits);
    }
}
