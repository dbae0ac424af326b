public class Squares {
    static int square(int x) { return x * x; }

    static int sum(int[] numbers) {
        int sum = 0;
        for (int i = 0; i < numbers.length; i++)
            sum += square(numbers[i]);
        return sum;
    }

    public static void main(String[] args) {
        int[] numbers = {1, 2, 3};
        int total = 0;
        for (int turn = 0; turn < 1000; turn++)
            total += sum(numbers);
        System.out.println(total);
    }
}
