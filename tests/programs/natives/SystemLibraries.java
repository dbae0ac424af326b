import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.RandomAccessFile;
import java.io.Serializable;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** What the JDK's own native libraries do: files, sockets, processes and zip. */
public class SystemLibraries {
    record Point(int x, String name) implements Serializable {}

    static void files() throws IOException {
        Path file = Files.writeString(Path.of("caf\u00e9.txt"), "hello");
        try (RandomAccessFile random = new RandomAccessFile(file.toFile(), "rw")) {
            random.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 5).put(0, (byte) 'j');
            random.seek(5);
            random.write('!');
        }
        try (FileInputStream in = new FileInputStream(file.toFile())) {
            Check.equal("jello!", new String(in.readAllBytes(), UTF_8));
        }
        Check.fails(NoSuchFileException.class, "absent", () -> Files.size(Path.of("absent")));
        Check.fails(FileNotFoundException.class, "absent (No such file or directory)",
                () -> new FileInputStream("absent").close());
    }

    static void sockets() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocketChannel server = ServerSocketChannel.open().bind(new InetSocketAddress(loopback, 0));
                Socket client = new Socket(loopback, server.socket().getLocalPort());
                SocketChannel accepted = server.accept();
                Selector selector = Selector.open()) {
            accepted.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            client.getOutputStream().write(42);
            Check.equal(1, selector.select());
            ByteBuffer buffer = ByteBuffer.allocate(8);
            accepted.read(buffer);
            accepted.write(buffer.flip());
            Check.equal(42, client.getInputStream().read());
        }
    }

    /** A thread that blocks in native code holds up no collection, and can be interrupted. */
    static void blocking() throws IOException, InterruptedException {
        Pipe pipe = Pipe.open();
        Throwable[] outcome = new Throwable[1];
        Thread reader = new Thread(() -> outcome[0] = Check.fails(ClosedByInterruptException.class,
                () -> pipe.source().read(ByteBuffer.allocate(1))));
        reader.start();
        Thread.sleep(30);
        System.gc();
        reader.interrupt();
        reader.join();
        Check.that(outcome[0] != null, "the read was interrupted");
    }

    static void processes() throws IOException, InterruptedException {
        Process process = new ProcessBuilder("sh", "-c", "tr a-z A-Z; exit 3").start();
        process.getOutputStream().write("quiet".getBytes(UTF_8));
        process.getOutputStream().close();
        Check.equal("QUIET", new String(process.getInputStream().readAllBytes(), UTF_8));
        Check.equal(3, process.waitFor());
        Check.equal(137, new ProcessBuilder("sleep", "60").start().destroyForcibly().waitFor());
        Check.fails(IOException.class, () -> new ProcessBuilder("./absent").start());
    }

    static void zip() throws IOException {
        byte[] data = new byte[200_000];
        Random random = new Random(1);
        for (int i = 0; i < data.length; i += 50) data[i] = (byte) random.nextInt();
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(Path.of("a.zip")))) {
            out.putNextEntry(new ZipEntry("data"));
            out.write(data);
        }
        try (ZipFile zip = new ZipFile("a.zip")) {
            Check.that(Arrays.equals(data, zip.getInputStream(zip.getEntry("data")).readAllBytes()), "inflated");
        }
        CRC32 crc = new CRC32();
        crc.update("123456789".getBytes(UTF_8));
        Check.equal(0xcbf43926L, crc.getValue());
    }

    static void serialisationAndClocks() throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Point(1, "p"));
        }
        Check.equal(new Point(1, "p"), new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject());
        long before = System.currentTimeMillis(), now = Instant.now().toEpochMilli();
        Check.that(before <= now && now <= System.currentTimeMillis(), "the clocks agree");
    }

    public static void main(String[] args) throws Exception {
        files();
        sockets();
        blocking();
        processes();
        zip();
        serialisationAndClocks();
    }
}
