// flags: -Xverify:all
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The verifier accepts the JDK's own classes: those under the folder given, or the concurrency library. */
public class VerifyJdk {
    public static void main(String[] args) throws Exception {
        Path root = FileSystems.getFileSystem(URI.create("jrt:/")).getPath(args.length > 0 ? args[0] : "/modules/java.base/java/util/concurrent");
        int count = 0;
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : (Iterable<Path>) files::iterator) {
                Module module = file.getNameCount() < 4 ? null : ModuleLayer.boot().findModule(file.getName(1).toString()).orElse(null);
                if (module == null || !file.toString().endsWith(".class")) continue;
                String name = file.subpath(2, file.getNameCount()).toString().replace('/', '.');
                Class.forName(module, name.substring(0, name.length() - ".class".length())).getDeclaredFields(); // This links it.
                count++;
            }
        }
        Check.that(count > 200, count + " classes");
        System.out.println(count + " classes");
    }
}
