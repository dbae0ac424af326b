import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The sample that scripts/run starts: it uses the class library, fills a stack, and fills the heap. */
public class Main {
    private static int depth;

    public static void main(String[] args) {
        System.out.printf("Hello from %s, on the class library of JDK %d%n",
                System.getProperty("java.vm.name"), Runtime.version().feature());
        System.out.println("Primes: " + IntStream.range(2, 50)
                .filter(n -> IntStream.range(2, n).noneMatch(divisor -> n % divisor == 0))
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(" ")));

        try {
            recurse();
        } catch (StackOverflowError full) {
            System.out.println("The frame stack (-Xss) held " + depth + " frames");
        }
        System.out.println("The heap (-Xmx) held " + fillHeap() + " arrays of 1 MB");
    }

    private static void recurse() {
        depth++;
        recurse();
    }

    private static int fillHeap() {
        List<byte[]> arrays = new ArrayList<>();
        try {
            while (true) arrays.add(new byte[1 << 20]);
        } catch (OutOfMemoryError full) {
            return arrays.size();
        }
    }
}
