// helper
import java.io.File;
import java.net.*;
import java.nio.file.*;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.*;
import java.util.concurrent.*;

/** Programs for seeds/replay.sh and seeds/endings.sh. */
public class Replayed extends Cases {
    static int total;
    static volatile boolean never;

    enum Suit { CLUBS, HEARTS, SPADES }

    /** All that it prints must follow from the seed. It runs long enough to get hot and to collect. */
    static void everything() throws Exception {
        StringBuffer order = new StringBuffer();
        Map<Object, Integer> byIdentity = new ConcurrentHashMap<>();
        Work work = () -> {
            Path file = Files.createTempFile("x".repeat(3 + new SecureRandom().nextInt(40)), null);
            Files.delete(file);
            List<String> words = new ArrayList<>();
            for (int i = 0; i < 6000; i++) {
                total += i % 7;
                words.add(new StringBuilder().append(i).append(" b").toString().split(" ")[0]);
                if (i % 1500 == 0) {
                    order.append(Thread.currentThread().getName().charAt(7));
                    byIdentity.put(new Object(), i);
                    java.util.logging.Logger.getLogger("log" + i).fine("Its module is on one of the snapshot's shelves.");
                }
            }
            order.append(ThreadLocalRandom.current().nextInt(10));
        };
        together(work, work, work, System::gc);
        System.out.println(order + " " + total + " " + byIdentity.values() + " " + new HashSet<>(EnumSet.allOf(Suit.class)));
        System.out.println(Instant.now() + " " + System.nanoTime() + " " + new Random().nextLong() + " " + Math.random());
        System.out.println(List.of(work, Replayed.class, String.class, Thread.State.NEW).hashCode() + " "
                + Runtime.getRuntime().availableProcessors());
    }

    static void secure() {
        System.out.println(new SecureRandom().nextLong());
    }

    static void heldUp() throws Exception {
        long start = System.nanoTime();
        for (int i = 0; i < 20; i++) twice(() -> Thread.sleep(1));
        for (int i = 0; i < 20; i++) System.nanoTime();
        require(System.nanoTime() - start < 290_000_000);
    }

    static void socket() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            together(() -> {
                try (Socket socket = server.accept()) {
                    socket.getOutputStream().write(socket.getInputStream().read() + 1);
                }
            }, () -> {
                try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
                    socket.setSoTimeout(20_000);
                    socket.getOutputStream().write(6);
                    System.out.println("got " + socket.getInputStream().read());
                }
            });
            server.setSoTimeout(20);
            try {
                server.accept().close();
            } catch (SocketTimeoutException e) {
                System.out.println("timed out");
            }
        }
    }

    /** The reader blocks in a native method, and the writer must still get its turn. */
    static void process() throws Exception {
        Process cat = new ProcessBuilder("cat").start();
        together(() -> System.out.println("got " + cat.getInputStream().read()), () -> {
            Thread.sleep(10);
            cat.getOutputStream().write(7);
            cat.getOutputStream().close();
        });
        require(cat.waitFor(20, TimeUnit.SECONDS));
    }

    static void input() throws Exception {
        require(System.in.read() == 'a');
    }

    static void exclusiveFile() throws Exception {
        File file = new File("exclusive");
        require(file.createNewFile());
        System.gc();
        require(file.delete());
    }

    static void livelock() {
        System.out.println("spinning");
        while (!never) continue;
    }

    static void spinsForAnHour() {
        start(() -> { Thread.sleep(3_600_000); never = true; });
        while (!never) continue;
    }

    static void forgottenLatch() throws Exception {
        together(new CountDownLatch(1)::await);
    }

    static void deadlockUnderTimer() throws Exception {
        new Timer(true).schedule(new TimerTask() {
            public void run() { }
        }, 0, 60_000);
        Thread main = Thread.currentThread();
        start(main::join).join();
    }

    static void uncaught() throws Exception {
        together(() -> require(false));
    }

    static void raceInLoop() throws Exception {
        twice(() -> { for (int i = 0; i < 100; i++) total++; });
    }
}
