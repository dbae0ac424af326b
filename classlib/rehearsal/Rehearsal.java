package rehearsal;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * A tour of the class library, the most usual parts first. It is run while a snapshot is made, only to learn which
 * classes and methods belong close together, and what is hot: see src/snapshot/rehearsal.c. It writes no file and opens
 * no socket.
 */
final class Rehearsal {
    private Rehearsal() { }

    interface Act {
        void perform() throws Exception;
    }

    /** Each JDK has this jar. */
    static Path jar() {
        return Path.of(System.getProperty("java.home"), "lib", "jrt-fs.jar");
    }

    static void show(Object... values) {
        System.out.println(Arrays.toString(values));
    }

    /** The sources are those of this package, for javac to work on. Without any, the tools are left out. */
    static void perform(String[] sources) {
        play(List.of(Language::strings, Language::collections, Language::streams, Text::numbers, Text::patterns,
                Text::formats, Streams::files, Language::threads, Language::errors, Text::time, Language::reflection,
                Text::logging, Text::dates, Crypto::digests, Streams::archives, Streams::resources, Streams::objects,
                Language::handles, Streams::modules));
        play(List.of(() -> Services.xml(), () -> Services.sql(), () -> Services.management(), () -> Crypto.ciphers(),
                () -> Crypto.tls(), () -> Services.http()));
        if (sources.length > 0) {
            play(List.of(() -> Language.work(sources), () -> Tools.compile(sources), () -> Tools.inspect()));
        }
    }

    /** An act fails if jlink has left out its module. The others still count. */
    private static void play(List<Act> acts) {
        for (Act act : acts) {
            try {
                act.perform();
            } catch (Exception | LinkageError e) {
                e.printStackTrace();
            }
        }
    }
}
