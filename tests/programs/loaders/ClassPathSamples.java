// helper
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes the jars and folders that class-path.sh and other tests of the loaders search. */
public class ClassPathSamples {
    /** A class whose origin() tells which copy it is. */
    static byte[] sample(String name, String origin) {
        return new Asm(55, "public " + name).method("public static origin ()%S", "ldc '" + origin + ", areturn").bytes();
    }

    static void jar(String file, String manifest, String... entries) throws IOException {
        Files.createDirectories(Path.of(file).toAbsolutePath().getParent());
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(Path.of(file)))) {
            if (manifest != null) {
                zip.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
                zip.write(manifest.getBytes(StandardCharsets.UTF_8));
            }
            for (String entry : entries) {
                if (entry.startsWith("JarIndex")) {
                    zip.putNextEntry(new ZipEntry("META-INF/INDEX.LIST"));
                    zip.write(entry.getBytes(StandardCharsets.UTF_8));
                    continue;
                }
                zip.putNextEntry(new ZipEntry(entry + ".class"));
                zip.write(sample(entry.replaceFirst("META-INF/versions/\\d+/", ""), (file + "!" + entry).replace(' ', '_')));
            }
        }
    }

    /** A jar of p/A, with a number put into its local header ("PK\3\4") or its directory's record ("PK\1\2"). */
    static void alteredJar(String file, String signature, int offset, int... bytes) throws IOException {
        jar(file, null, "p/A");
        byte[] zip = Files.readAllBytes(Path.of(file));
        int at = new String(zip, StandardCharsets.ISO_8859_1).indexOf(signature) + offset;
        for (int b : bytes) zip[at++] = (byte) b;
        Files.write(Path.of(file), zip);
    }

    static void folder(String folder, String... names) throws IOException {
        for (String name : names) {
            Path file = Path.of(folder, name + ".class");
            Files.createDirectories(file.getParent());
            Files.write(file, sample(name, folder));
        }
    }

    public static void main(String[] args) throws IOException {
        jar("plain.jar", null, "A", "p/A", "p/B", "java/util/Extra", "javax/sql/Extra", "java/evil/A");
        jar("titled.jar", "Implementation-Title: " + "long ".repeat(12) + ("\n " + "x".repeat(60)).repeat(9) + "\nSpecification-Version: \n", "p/A", "p/C", "q/A", "q/B");
        jar("sections.jar", "Implementation-Version: 1\nSealed: true\n\nName: q/\nImplementation-Version: 2\nSealed: false\n", "p/C", "q/A");
        jar("sealed.jar", "Sealed: true\n", "p/A", "p/C");
        jar("versioned.jar", "Multi-Release: true\n", "p/A", "p/B", "META-INF/versions/11/p/A", "META-INF/versions/11/q/A", "META-INF/versions/99/p/B");
        jar("chain.jar", "Class-Path: absent.jar more%20libs/next.jar folder/ chain.jar\n", "q/B");
        jar("more libs/next.jar", "Class-Path: ../titled.jar ../chain.jar\n", "p/B");
        jar("unended.jar", "A: b\nClass-Path: titled.jar", "p/B");
        jar("bad-section.jar", "Class-Path: titled.jar\n\nnonsense\n", "A", "p/B");
        jar("bad-late.jar", "A: b\n\nnonsense\n", "A", "p/B");
        jar("bad-url.jar", "Class-Path: nonsense:x\n", "A");
        jar("indexed.jar", "Class-Path: sealed.jar\n", "p/B", "JarIndex-Version: 1.0\n\ntitled.jar\nq\n");
        jar("self-indexed.jar", null, "p/B", "JarIndex-Version: 1.0\n\nself-indexed.jar\np\n");
        jar("signed.jar", "Manifest-Version: 1.0\n", "p/A", "q/A", "q/B");
        jar("\u00e9.jar", null, "p/A");
        jar("korean.jar", null, "p/A", "\ud55c\ud83d\ude00");
        jar("twice.jar", null, "p/A", "p/Z");
        Path twice = Path.of("twice.jar");
        Files.writeString(twice, Files.readString(twice, StandardCharsets.ISO_8859_1).replace("p/Z.class", "p/A.class"), StandardCharsets.ISO_8859_1);
        jar("cr.jar", "Implementation-Title: c\r r\rClass-Path: titled.jar\r", "p/B");
        jar("linked.jar", "Class-Path: current/\n");
        jar("lower.jar", "implementation-title: lower\n", "p/A");
        alteredJar("headless.jar", "PK\3\4", 3, 9);
        alteredJar("bad-crc.jar", "PK\1\2", 16, 0, 0, 0, 0);
        alteredJar("no-zip64.jar", "PK\1\2", 34, 255, 255);
        alteredJar("encrypted.jar", "PK\1\2", 8, 9);
        alteredJar("deflate64.jar", "PK\1\2", 10, 9);
        alteredJar("bzip2.jar", "PK\1\2", 10, 12);
        alteredJar("huge.jar", "PK\1\2", 24, 254, 255, 255, 255);
        jar("main.jar", "Main-Class: ClassPathProbe\nClass-Path: probe/ titled.jar\n");
        Files.writeString(Path.of("rubbish.jar"), "not a jar");
        folder("folder", "A", "p/A", "p/C", "q/A");
        folder("next", "p/B", "q/A");
        folder("patch", "java/util/Extra");
        folder("sql-patch", "javax/sql/Extra", "javax/sql/RowSet");
        Files.createDirectories(Path.of("hollow/p/A.class"));
        Files.write(Path.of("hollow/A.class"), new byte[0]);
    }
}
