// helper
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * usage: Pesterer SOCKET INPUT ENDING
 *
 * Sends diagnostic commands to Restless without a pause. After three rounds, it writes ENDING to that program's input, and
 * goes on until the VM has gone.
 */
public class Pesterer {
    static final String[][] COMMANDS = {
        {"Thread.print -l", "Restless.main"},
        {"GC.class_histogram", "java.lang.ref.WeakReference"},
        {"GC.heap_info", "eden"},
        {"GC.heap_dump -overwrite heap.hprof", "Heap dump file created"},
        {"VM.system_properties", "java.home"},
    };

    static String ask(String socket, String command) throws IOException {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            channel.write(StandardCharsets.UTF_8.encode("1\0jcmd\0" + command + "\0\0\0"));
            return new String(Channels.newInputStream(channel).readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    public static void main(String[] args) throws IOException {
        for (int round = 0; round < 3; round++) {
            for (String[] command : COMMANDS) {
                String answer = ask(args[0], command[0]);
                Check.that(answer.startsWith("0\n") && answer.contains(command[1]), answer);
            }
        }
        Files.writeString(Path.of(args[1]), args[2]);
        try {
            for (int i = args[2].charAt(0);; i++) ask(args[0], COMMANDS[i % COMMANDS.length][0]);
        } catch (IOException gone) {
            return;
        }
    }
}
