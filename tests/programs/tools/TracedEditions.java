// helper
/** Redefines a class between its calls and during one, for a trace or a recording to follow. */
public class TracedEditions {
    static class Subject {
        static int total;

        /** Each edition has its bytecodes at other offsets. */
        static int sum() {
            return Editions.number() + Editions.number() + Editions.number() + "#".length() + 100;
        }

        static void renew(int number) throws Exception {
            String edition = "edition #";
            Editions.install(number, Subject.class);
            total += sum() + edition.length();
        }
    }

    public static void main(String[] args) throws Exception {
        Subject.sum();
        for (int number = 1; number <= 9; number++) {
            Subject.renew(number);
            System.gc(); // It frees the versions that do not last.
        }
        System.out.println(Subject.total);
    }
}
