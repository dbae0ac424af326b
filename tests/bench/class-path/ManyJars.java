import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;

/** Writes 1.jar to 200.jar, of 500 entries each, into the current folder. Only 1.jar has the main class. */
public class ManyJars {
    static final class Greeter {
        public static void main(String[] args) {
            System.out.println("hello");
        }
    }

    public static void main(String[] args) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Main-Class", "ManyJars$Greeter");
        byte[] bytes = Files.readAllBytes(Path.of("ManyJars$Greeter.class"));
        for (int number = 1; number <= 200; number++) {
            try (var jar = new JarOutputStream(new java.io.BufferedOutputStream(Files.newOutputStream(Path.of(number + ".jar"))), manifest)) {
                for (int i = 0; i < 500; i++) {
                    boolean isMain = number == 1 && i == 0;
                    jar.putNextEntry(new ZipEntry(isMain ? "ManyJars$Greeter.class" : "org/example/library" + number + "/Filler" + i + ".class"));
                    jar.write(bytes);
                }
            }
        }
    }
}
