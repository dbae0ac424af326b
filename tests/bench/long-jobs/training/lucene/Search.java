import java.util.Random;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.*;
import org.apache.lucene.store.ByteBuffersDirectory;

public class Search {
    static final Random random = new Random(1);
    static final String[] STEMS = "ra to mi ken sul ba dor fe lin pa vos ti".split(" "), ENDS = {"", "s", "ing", "ed", "ation"};

    static String word() {
        var word = new StringBuilder();
        for (int i = random.nextInt(3); i >= 0; i--) word.append(STEMS[random.nextInt(STEMS.length)]);
        return word + ENDS[random.nextInt(ENDS.length)];
    }

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]);
        var directory = new ByteBuffersDirectory();
        var analyzer = new EnglishAnalyzer();
        try (var writer = new IndexWriter(directory, new IndexWriterConfig(analyzer).setMergeScheduler(new SerialMergeScheduler()))) {
            for (int i = 0; i < count; i++) {
                var text = new StringBuilder();
                for (int words = 0; words < 60; words++) text.append(word()).append(words % 9 == 8 ? ". " : " ");
                var document = new Document();
                document.add(new TextField("body", text.toString(), Field.Store.YES));
                document.add(new StringField("id", "d" + i, Field.Store.YES));
                writer.addDocument(document);
            }
        }
        var searcher = new IndexSearcher(DirectoryReader.open(directory));
        var parser = new QueryParser("body", analyzer);
        String[] forms = {"%s %s", "+%s -%s", "\"%s %s\"~3", "%s* AND %s"};
        long sum = 0;
        for (int i = 0; i < count / 10; i++)
            for (ScoreDoc hit : searcher.search(parser.parse(forms[i % 4].formatted(word(), word())), 5).scoreDocs)
                sum = sum * 31 + searcher.doc(hit.doc).get("id").hashCode();
        System.out.println(sum);
    }
}
