/** Dynamic programming: aligning DNA, correcting spelling, ordering matrix products, planning a tour. */
public class Alignment {
    static int seed = 7;

    static int random(int bound) {
        seed = seed * 1103515245 + 12345;
        return (seed >>> 8) % bound;
    }

    static String text(String alphabet, int length) {
        StringBuilder text = new StringBuilder();
        while (text.length() < length) text.append(alphabet.charAt(random(alphabet.length())));
        return text.toString();
    }

    /** Smith-Waterman with affine gaps. */
    static int bestLocalScore(char[] x, char[] y) {
        int[] score = new int[y.length + 1], gapAbove = new int[y.length + 1];
        int best = 0;
        for (int i = 1; i <= x.length; i++) {
            int diagonal = 0, gapLeft = 0;
            for (int j = 1; j <= y.length; j++) {
                gapAbove[j] = Math.max(gapAbove[j] - 1, score[j] - 4);
                gapLeft = Math.max(gapLeft - 1, score[j - 1] - 4);
                int matched = diagonal + (x[i - 1] == y[j - 1] ? 3 : -2);
                diagonal = score[j];
                score[j] = Math.max(Math.max(0, matched), Math.max(gapAbove[j], gapLeft));
                if (score[j] > best) best = score[j];
            }
        }
        return best;
    }

    static int editDistance(String from, String to) {
        int[] previous = new int[to.length() + 1], current = new int[to.length() + 1];
        for (int j = 0; j < previous.length; j++) previous[j] = j;
        for (int i = 0; i < from.length(); i++) {
            current[0] = i + 1;
            for (int j = 0; j < to.length(); j++) {
                int cost = from.charAt(i) == to.charAt(j) ? 0 : 1;
                current[j + 1] = Math.min(previous[j] + cost, Math.min(previous[j + 1], current[j]) + 1);
            }
            int[] spare = previous;
            previous = current;
            current = spare;
        }
        return previous[to.length()];
    }

    static int commonSubsequence(byte[] x, byte[] y) {
        short[][] table = new short[x.length + 1][y.length + 1];
        for (int i = 1; i <= x.length; i++) {
            for (int j = 1; j <= y.length; j++) {
                if (x[i - 1] == y[j - 1]) table[i][j] = (short) (table[i - 1][j - 1] + 1);
                else table[i][j] = table[i - 1][j] >= table[i][j - 1] ? table[i - 1][j] : table[i][j - 1];
            }
        }
        return table[x.length][y.length];
    }

    static long cheapestChain(int count) {
        int[] side = new int[count + 1];
        for (int i = 0; i <= count; i++) side[i] = 5 + random(95);
        long[][] cost = new long[count][count];
        for (int span = 1; span < count; span++) {
            for (int first = 0, last = span; last < count; first++, last++) {
                long least = Long.MAX_VALUE;
                for (int cut = first; cut < last; cut++) {
                    long both = cost[first][cut] + cost[cut + 1][last];
                    least = Math.min(least, both + (long) side[first] * side[cut + 1] * side[last + 1]);
                }
                cost[first][last] = least;
            }
        }
        return cost[0][count - 1];
    }

    /** Held-Karp. */
    static int shortestTour(int towns) {
        int[][] distance = new int[towns][towns], best = new int[1 << towns][towns];
        for (int[] row : distance) for (int i = 0; i < towns; i++) row[i] = 1 + random(500);
        for (int visited = 3; visited < best.length; visited += 2) {
            for (int last = 1; last < towns; last++) {
                if ((visited >> last & 1) == 0) continue;
                int before = visited ^ 1 << last, least = before == 1 ? distance[0][last] : Integer.MAX_VALUE;
                for (int town = 1; town < towns; town++) {
                    if ((before & 1 << town) != 0 && best[before][town] + distance[town][last] < least) {
                        least = best[before][town] + distance[town][last];
                    }
                }
                best[visited][last] = least;
            }
        }
        return best[best.length - 1][towns - 1];
    }

    public static void main(String[] args) {
        System.out.println("local " + bestLocalScore(text("ACGT", 800).toCharArray(), text("ACGT", 800).toCharArray()));
        String[] words = new String[60];
        for (int i = 0; i < words.length; i++) words[i] = text("etaoinshr", 4 + random(10));
        int edits = 0;
        for (String from : words) for (String to : words) edits += editDistance(from, to);
        System.out.println("edits " + edits);
        System.out.println("common " + commonSubsequence(text("ACGT", 1500).getBytes(), text("ACGT", 1500).getBytes()));
        System.out.println("chain " + cheapestChain(190));
        System.out.println("tour " + shortestTour(16));
    }
}
