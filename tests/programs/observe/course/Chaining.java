public class Chaining {
    static class Entry {
        String key;
        Entry next;

        Entry(String key, Entry next) {
            this.key = key;
            this.next = next;
        }
    }

    public static void main(String[] args) {
        Entry[] table = new Entry[7];
        for (String key : "ant bee cat dog eel fox gnu hen owl pig".split(" ")) {
            int bucket = key.hashCode() % table.length;
            table[bucket] = new Entry(key, table[bucket]);
        }
        System.out.println(table[0] == null);
    }
}
