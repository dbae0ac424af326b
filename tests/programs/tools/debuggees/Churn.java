/** Small methods that inline into each other, with constants and copies for arguments. RandomStops sets the fuse. */
public class Churn {
    interface Shape {
        long area(int scale, double skew);
    }

    record Square(int side) implements Shape {
        public long area(int scale, double skew) {
            int scaled = side * scale;
            return mix(scaled, 1L << 35, NAME) + (long) skew;
        }
    }

    record Line(float length) implements Shape {
        public long area(int scale, double skew) {
            float copy = length;
            return tick(scale) + (long) (copy * skew);
        }
    }

    static final String NAME = "churn";
    static int fuse = 50_000;
    static boolean done;

    static void stop() { }

    static int tick(int value) {
        if (--fuse == 0) stop();
        return value + 1;
    }

    static long mix(int low, long high, String label) {
        int same = low, seven = 7;
        long sum = high + tick(same);
        low ^= seven;
        return sum + tick(low) + label.length();
    }

    static int guarded(int[] cells, int index) {
        try {
            return tick(3) + cells[index];
        } catch (ArrayIndexOutOfBoundsException e) {
            return tick(index);
        }
    }

    static long round(int turn, Shape shape, int[] cells) {
        long total = shape.area(turn & 15, 1.5);
        for (int i = 0; i < 3; i++) total += mix(i, total, NAME) % 1000;
        synchronized (cells) {
            total += guarded(cells, turn % 101);
        }
        return total;
    }

    public static void main(String[] args) {
        Shape square = new Square(3), line = new Line(2.5f);
        int[] cells = new int[100];
        long total = 0;
        for (int turn = 0; !done; turn++) total = total * 31 + round(turn, turn % 5 == 0 ? line : square, cells);
        System.out.println(total);
    }
}
