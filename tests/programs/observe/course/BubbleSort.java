import java.util.Arrays;

public class BubbleSort {
    public static void main(String[] args) {
        int[] a = {5, 0, 9, 3, 0, 7, 1, 8, 2, 6};
        boolean swapped = true;
        while (swapped) {
            swapped = false;
            for (int i = 1; i < a.length; i++) {
                if (a[i - 1] > a[i]) {
                    int t = a[i];
                    a[i] = a[i - 1];
                    a[i - 1] = t;
                    swapped = true;
                }
            }
        }
        System.out.println(Arrays.toString(a));
    }
}
