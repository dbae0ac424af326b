// helper
/** Races on one field before a redefinition, and on another after it. Only the lines tell the editions apart. */
public class RacingEditions {
    static int early, late;

    static class Subject {
        static void write(boolean isLate) {
            if (isLate) late++;
            else early++;
        }

        static void call(boolean isLate) { write(isLate); }
    }

    static void race(boolean isLate) throws InterruptedException {
        Thread other = new Thread(() -> Subject.call(isLate));
        other.start();
        Subject.call(isLate);
        other.join();
    }

    public static void main(String[] args) throws Exception {
        race(false);
        Editions.install(7, Subject.class);
        race(true);
    }
}
