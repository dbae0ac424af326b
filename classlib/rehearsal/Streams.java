package rehearsal;

import static rehearsal.Rehearsal.show;

import java.io.*;
import java.lang.module.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.FileSystem;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.jar.*;
import java.util.stream.*;
import java.util.zip.*;

/** Files, archives, resources and modules. */
final class Streams {
    private Streams() { }

    static void files() throws IOException {
        Path release = Path.of(System.getProperty("java.home")).resolve("release").toAbsolutePath().normalize();
        Path nowhere = Path.of("/dev/null");
        show(Files.exists(release), Files.size(release), Files.readString(release), Files.readAllLines(release));
        show(Files.isDirectory(release), Files.getLastModifiedTime(release), release.toRealPath().toUri(), release.getFileName());
        show(Files.createDirectories(release.getParent().toRealPath()), release.toFile().getCanonicalFile().getParentFile().list());
        Files.write(nowhere, List.of("text"));
        Files.writeString(nowhere, "text", StandardOpenOption.APPEND);
        try (BufferedReader reader = new BufferedReader(new FileReader(release.toFile()));
                Stream<Path> tree = Files.walk(release.getParent(), 1);
                Stream<String> lines = Files.lines(release);
                FileChannel channel = FileChannel.open(release);
                RandomAccessFile file = new RandomAccessFile(release.toFile(), "r");
                PrintWriter writer = new PrintWriter(new FileWriter(nowhere.toFile()))) {
            writer.println(reader.readLine() + tree.sorted().count() + lines.count() + file.readInt());
            show(channel.read(ByteBuffer.allocate(8)), channel.read(ByteBuffer.allocateDirect(8).putInt(1)));
        }
        try (InputStream in = new BufferedInputStream(Files.newInputStream(release))) {
            Properties properties = new Properties();
            properties.load(in);
            show(properties.stringPropertyNames(), Files.readAttributes(release, PosixFileAttributes.class).permissions());
        }
    }

    static void archives() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarFile jar = new JarFile(Rehearsal.jar().toFile()); JarOutputStream out = new JarOutputStream(bytes, jar.getManifest())) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class") && entry.getSize() < 2000) {
                    out.putNextEntry(new JarEntry(entry.getName()));
                    jar.getInputStream(entry).transferTo(out);
                }
            }
        }
        try (ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            show(in.getNextEntry().getTime(), in.readAllBytes().length);
        }
        bytes.reset();
        new GZIPOutputStream(bytes).close();
        show(new GZIPInputStream(new ByteArrayInputStream(bytes.toByteArray())).read());
        try (FileSystem zip = FileSystems.newFileSystem(Rehearsal.jar()); Stream<Path> tree = Files.walk(zip.getPath("/"))) {
            show(tree.count(), Files.readAllBytes(zip.getPath(JarFile.MANIFEST_NAME)).length);
        }
    }

    static void resources() throws IOException {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {Rehearsal.jar().toUri().toURL()}, null);
                InputStream manifest = loader.getResources(JarFile.MANIFEST_NAME).nextElement().openStream();
                InputStream object = Object.class.getResourceAsStream("Object.class")) {
            show(manifest.read(), object.readAllBytes().length, ClassLoader.getSystemResource("absent"));
            show(ServiceLoader.load(java.nio.file.spi.FileSystemProvider.class, loader).stream().count());
        }
        show(new PropertyResourceBundle(new StringReader("key=value")).getString("key"));
        try {
            ResourceBundle.getBundle("absent");
        } catch (MissingResourceException expected) {
            show(expected);
        }
    }

    static void objects() throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new ArrayList<>(List.of(1, "text", new HashMap<>(), new int[1], Language.Size.SMALL)));
        }
        show(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject());
    }

    static void modules() throws IOException {
        ModuleFinder finder = ModuleFinder.of(Rehearsal.jar());
        String name = finder.findAll().iterator().next().descriptor().name();
        show(ModuleLayer.boot().configuration().resolveAndBind(finder, ModuleFinder.of(), Set.of(name)));
        try (InputStream in = Object.class.getModule().getResourceAsStream("module-info.class")) {
            show(ModuleDescriptor.read(in));
        }
    }
}
