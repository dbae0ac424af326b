import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

public class WordCount {
    public static void main(String[] args) {
        String[] words = "the cat and the dog and the bird".split(" ");
        Map<String, Integer> counts = new HashMap<>();
        Set<Integer> lengths = new TreeSet<>();
        for (String word : words) {
            counts.merge(word, 1, Integer::sum);
            lengths.add(word.length());
        }
        System.out.println(counts + " " + lengths);
    }
}
