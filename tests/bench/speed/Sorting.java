import java.util.*;

/** Merge, heap, radix and Shell sorts, the library's own sorts, and binary search. */
public class Sorting {
    static final class Runner implements Comparable<Runner> {
        final int number, age;
        final double seconds;

        Runner(int number, int age, double seconds) {
            this.number = number;
            this.age = age;
            this.seconds = seconds;
        }

        @Override public int compareTo(Runner other) {
            return age / 10 != other.age / 10 ? age - other.age : Double.compare(seconds, other.seconds);
        }
    }

    static void mergeSort(int[] values, int[] spare, int from, int to) {
        if (to - from < 8) {
            for (int i = from + 1; i < to; i++) {
                int value = values[i], j = i - 1;
                while (j >= from && values[j] > value) values[j + 1] = values[j--];
                values[j + 1] = value;
            }
            return;
        }
        int middle = (from + to) / 2;
        mergeSort(values, spare, from, middle);
        mergeSort(values, spare, middle, to);
        for (int left = from, right = middle, at = from; at < to; at++) {
            spare[at] = right == to || left < middle && values[left] <= values[right] ? values[left++] : values[right++];
        }
        System.arraycopy(spare, from, values, from, to - from);
    }

    static void swap(double[] values, int i, int j) {
        double held = values[i];
        values[i] = values[j];
        values[j] = held;
    }

    static void sink(double[] values, int at, int count) {
        while (2 * at + 1 < count) {
            int child = 2 * at + 1;
            if (child + 1 < count && values[child] < values[child + 1]) child++;
            if (values[at] >= values[child]) return;
            swap(values, at, child);
            at = child;
        }
    }

    static void heapSort(double[] values) {
        for (int at = values.length / 2; at >= 0; at--) sink(values, at, values.length);
        for (int count = values.length - 1; count > 0; count--) {
            swap(values, 0, count);
            sink(values, 0, count);
        }
    }

    static long[] radixSort(long[] values) {
        for (int shift = 0; shift < 64; shift += 8) {
            int[] start = new int[257];
            for (long value : values) start[(int) (value >>> shift & 255) + 1]++;
            for (int digit = 1; digit < start.length; digit++) start[digit] += start[digit - 1];
            long[] sorted = new long[values.length];
            for (long value : values) sorted[start[(int) (value >>> shift) & 255]++] = value;
            values = sorted;
        }
        return values;
    }

    static <T extends Comparable<T>> void shellSort(T[] items) {
        for (int gap = items.length / 3; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11) {
            for (int i = gap; i < items.length; i++) {
                T item = items[i];
                int j = i;
                for (; j >= gap && items[j - gap].compareTo(item) > 0; j -= gap) items[j] = items[j - gap];
                items[j] = item;
            }
        }
    }

    static int lowerBound(int[] sorted, int value) {
        int low = 0, high = sorted.length;
        while (low < high) {
            int middle = low + (high - low >> 1);
            if (sorted[middle] < value) low = middle + 1;
            else high = middle;
        }
        return low;
    }

    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(2);
        int[] ints = new int[120_000];
        for (int i = 0; i < ints.length; i++) ints[i] = random.nextInt();
        int[] shuffled = ints.clone();
        mergeSort(ints, new int[ints.length], 0, ints.length);
        long ranks = 0;
        for (int value : shuffled) ranks = ranks * 3 + lowerBound(ints, value);
        Arrays.sort(shuffled);
        System.out.println("merge " + Arrays.equals(ints, shuffled) + ", ranks " + ranks);

        double[] doubles = new double[40_000];
        long[] longs = new long[ints.length];
        for (int i = 0; i < doubles.length; i++) doubles[i] = ints[i * 7 % ints.length] / 3.0;
        for (int i = 0; i < longs.length; i++) longs[i] = ints[i] * 0x9e3779b97f4a7c15L;
        heapSort(doubles);
        System.out.println("heap " + (long) doubles[1000] + ", radix " + Arrays.hashCode(radixSort(longs)));

        Runner[] runners = new Runner[10_000];
        for (int i = 0; i < runners.length; i++) runners[i] = new Runner(i, random.nextInt(18, 80), random.nextDouble());
        Runner[] again = runners.clone();
        shellSort(runners);
        Arrays.sort(again);
        System.out.println("winner " + runners[0].number + " " + Arrays.equals(runners, again));
    }
}
