// helper
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Touches the class path, changes the files on it, and prints what it then finds. */
public class JarReplacer {
    public static void main(String[] args) throws Exception {
        if (args[0].equals("class")) Class.forName("p.A");
        else ClassLoader.getSystemResource("p/A.class");
        if (args[1].equals("delete")) Files.delete(Path.of("used.jar"));
        else Files.move(Path.of("new.jar"), Path.of(args[1]), StandardCopyOption.REPLACE_EXISTING);

        for (String name : new String[] {"p/B.class", "q/A.class"}) System.out.println(ClassLoader.getSystemResource(name) != null);
        ClassPathProbe.main(new String[] {"A", "p.B", "q.A"});
        try (URLClassLoader later = new URLClassLoader(new URL[] {Path.of("used.jar").toUri().toURL()}, null)) {
            System.out.println(later.findResource("q/A.class") != null);
        }
    }
}
