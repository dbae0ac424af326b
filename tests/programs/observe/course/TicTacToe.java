public class TicTacToe {
    public static void main(String[] args) {
        char[][] board = {{'X', 'O', ' '}, {' ', 'X', ' '}, {'O', ' ', ' '}};
        board[2][2] = 'X';
        int[][] pascal = new int[6][];
        for (int n = 0; n < pascal.length; n++) {
            int[] row = pascal[n] = new int[n + 1];
            row[0] = row[n] = 1;
            for (int k = 1; k < n; k++)
                row[k] = pascal[n - 1][k - 1] + pascal[n - 1][k];
        }
        System.out.println(pascal[5][2]);
    }
}
