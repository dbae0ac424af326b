package jdk.internal.vm;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.SecureClassLoader;
import java.util.jar.Manifest;
import sun.launcher.LauncherHelper;

/** What every run does, up to its first line of output. It opens the rehearsal: see src/snapshot/rehearsal.c. */
public final class LaunchRehearsal {
    private LaunchRehearsal() { }

    /** For the launcher to find. */
    public static void main(String[] args) { }

    /** It must load nothing that java has not loaded by the time that an agent starts. */
    static void startAgent() throws Exception {
        prepareDefining();
        Class.forName("sun.instrument.InstrumentationImpl", false, null);
        Class.forName("sun.instrument.TransformerManager", false, null);
        LaunchRehearsal.class.getDeclaredMethod("main", String[].class).invoke(null, (Object) null);
    }

    private static URL prepareDefining() throws Exception {
        new Manifest(new ByteArrayInputStream("Manifest-Version: 1.0\n".getBytes())).getMainAttributes().getValue("Main-Class");
        ClassLoader.getSystemClassLoader().loadClass("java.lang.Object");
        return new File("/").toURI().toURL();
    }

    static void startProgram() throws Exception {
        URL location = prepareDefining();
        new SecureClassLoader(null) {
            {
                try {
                    defineClass("Empty", new byte[0], 0, 0, new CodeSource(location, (CodeSigner[]) null));
                } catch (ClassFormatError expected) {
                    // Only the way here matters.
                }
            }
        };
        try {
            Class.forName("Absent", false, ClassLoader.getSystemClassLoader());
        } catch (ClassNotFoundException expected) {
            // The same goes for the search of the class path.
        }
        LauncherHelper.checkAndLoadMain(true, 1, LaunchRehearsal.class.getName());
        System.out.println("text");
        System.out.println(1);
        Thread thread = new Thread(null, null, "rehearsal");
        thread.start();
        thread.join();
    }
}
