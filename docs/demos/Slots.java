/** Lesson 11: a slot keeps its object alive. */
public class Slots {
    public static void main(String[] args) {
        {
            byte[] big = new byte[8_000_000];
        }
        System.gc(); // Out of scope, but still in slot 1.
        int reuse = 0;
        System.gc(); // Slot 1 has been overwritten.
    }
}
