// helper
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Uses the class path and the JDK when descriptors are scarce or files have moved, for descriptors.sh. */
public class DescriptorProbe {
    static int count(ClassLoader loader) throws IOException {
        return Collections.list(loader.getResources("p/A.class")).size();
    }

    public static void main(String[] args) throws Exception {
        ClassLoader application = ClassLoader.getSystemClassLoader();
        switch (args[0]) {
            case "many" -> System.out.println(count(application));
            case "second-loader" -> {
                List<URL> urls = new ArrayList<>();
                for (File jar : new File("lib").getCanonicalFile().listFiles()) urls.add(jar.toURI().toURL());
                try (URLClassLoader second = new URLClassLoader(urls.toArray(new URL[0]), null)) {
                    System.out.println(count(second));
                }
            }
            case "none-free" -> {
                Class.forName("p.A");
                List<FileInputStream> open = new ArrayList<>();
                try {
                    while (true) open.add(new FileInputStream("/dev/null"));
                } catch (IOException full) {
                    System.out.println(application.getResourceAsStream("p/B.class").read());
                }
                for (FileInputStream stream : open) stream.close();
            }
            default -> System.out.println(new File(args[0]).renameTo(new File("moved")));
        }
        System.out.println(new java.net.HttpCookie("cookie", "value").getName());
        System.out.println(Class.forName("p.B").getMethod("origin").invoke(null));
    }
}
