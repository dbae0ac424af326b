/** Lesson 11: slots are roots. */
public class Slots {
    public static void main(String[] args) {
        {
            byte[] big = new byte[4_000_000];
        }
        System.gc(); // Slot 1 still holds it.
        int reuse = 0;
        System.gc(); // Now it does not.
    }
}
