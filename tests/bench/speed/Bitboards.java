/** Bit twiddling: a Reversi search on two longs, Sudoku on masks, and Life on rows of 64 cells. */
public class Bitboards {
    static final long INNER_FILES = 0x7e7e7e7e7e7e7e7eL, CORNERS = 0x8100000000000081L;
    static final int[] STEPS = {1, 7, 8, 9};

    static long moves(long own, long other) {
        long found = 0;
        for (int step : STEPS) {
            long between = step == 8 ? other : other & INNER_FILES;
            long up = own << step & between, down = own >>> step & between;
            for (int i = 0; i < 5; i++) {
                up |= up << step & between;
                down |= down >>> step & between;
            }
            found |= up << step | down >>> step;
        }
        return found & ~(own | other);
    }

    static long flips(long move, long own, long other) {
        long flipped = 0;
        for (int step : STEPS) {
            long between = step == 8 ? other : other & INNER_FILES, run = 0, at;
            for (at = move << step; (at & between) != 0; at <<= step) run |= at;
            if ((at & own) != 0) flipped |= run;
            for (run = 0, at = move >>> step; (at & between) != 0; at >>>= step) run |= at;
            if ((at & own) != 0) flipped |= run;
        }
        return flipped;
    }

    static int search(long own, long other, int depth, int alpha, int beta) {
        long options = moves(own, other);
        if (depth == 0 || options == 0) {
            return Long.bitCount(options) + 20 * (Long.bitCount(own & CORNERS) - Long.bitCount(other & CORNERS));
        }
        for (; options != 0 && alpha < beta; options &= options - 1) {
            long move = options & -options, flipped = flips(move, own, other);
            alpha = Math.max(alpha, -search(other ^ flipped, own | flipped | move, depth - 1, -beta, -alpha));
        }
        return alpha;
    }

    static final class Sudoku {
        private final byte[] cells = new byte[81];
        private final int[] rows = new int[9], columns = new int[9], boxes = new int[9];
        int guesses;

        Sudoku(String puzzle) {
            for (int cell = 0; cell < 81; cell++) {
                if (puzzle.charAt(cell) != '.') toggle(cell, puzzle.charAt(cell) - '0');
            }
        }

        private void toggle(int cell, int digit) {
            cells[cell] ^= (byte) digit;
            rows[cell / 9] ^= 1 << digit;
            columns[cell % 9] ^= 1 << digit;
            boxes[cell / 27 * 3 + cell % 9 / 3] ^= 1 << digit;
        }

        boolean solve() {
            int chosen = -1, choices = 0, fewest = 10;
            for (int cell = 0; cell < 81 && fewest > 1; cell++) {
                if (cells[cell] != 0) continue;
                int free = ~(rows[cell / 9] | columns[cell % 9] | boxes[cell / 27 * 3 + cell % 9 / 3]) & 0x3fe;
                int count = 0;
                for (int rest = free; rest != 0; rest &= rest - 1) count++;
                if (count < fewest) {
                    fewest = count;
                    chosen = cell;
                    choices = free;
                }
            }
            for (; choices != 0; choices &= choices - 1) {
                int digit = Integer.numberOfTrailingZeros(choices);
                guesses++;
                toggle(chosen, digit);
                if (solve()) return true;
                toggle(chosen, digit);
            }
            return chosen < 0;
        }
    }

    static long life(int generations) {
        long[] rows = new long[64];
        for (int i = 0; i < 64; i++) rows[i] = (i + 1) * 0x9e3779b97f4a7c15L ^ (i + 3) * 0xbf58476d1ce4e5b9L >>> 17;
        long hash = 0;
        for (int generation = 0; generation < generations; generation++) {
            long[] next = new long[64];
            for (int i = 0; i < 64; i++) {
                long above = rows[i - 1 & 63], row = rows[i], below = rows[i + 1 & 63];
                long odd = above ^ row ^ below, two = above & row | below & (above ^ row);
                long left = odd << 1, right = odd >>> 1, middle = above ^ below;
                long ones = left ^ right ^ middle, carry = left & right | middle & (left ^ right);
                long sides = two << 1 ^ two >>> 1, rest = above & below ^ carry;
                next[i] = (sides ^ rest) & ~(two << 1 & two >>> 1 | above & below & carry) & (ones | row);
                hash = hash * 33 ^ next[i];
            }
            rows = next;
        }
        return hash;
    }

    public static void main(String[] args) {
        System.out.println("reversi " + search(0x0000_0008_1000_0000L, 0x0000_0010_0800_0000L, 11, -999, 999));
        int guesses = 0;
        for (int clues = 81; clues > 69; clues -= 2) {
            String puzzle = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
            Sudoku sudoku = new Sudoku(puzzle.substring(0, clues) + ".".repeat(81 - clues));
            if (sudoku.solve()) guesses += sudoku.guesses;
        }
        System.out.println("sudoku " + guesses);
        System.out.println("life " + life(15_000));
    }
}
