import java.util.Arrays;

public class MergeSort {
    static int[] sort(int[] a) {
        if (a.length < 2) return a;
        int[] left = sort(Arrays.copyOfRange(a, 0, a.length / 2));
        int[] right = sort(Arrays.copyOfRange(a, a.length / 2, a.length));
        int[] merged = new int[a.length];
        for (int i = 0, j = 0, k = 0; k < merged.length; k++)
            merged[k] = j == right.length || i < left.length && left[i] <= right[j] ? left[i++] : right[j++];
        return merged;
    }

    public static void main(String[] args) {
        int[] sorted = sort(new int[] {38, 27, 43, 3, 9, 82, 10, 1});
        System.out.println(Arrays.toString(sorted));
    }
}
