public class Aliasing {
    static class Point {
        int x, y;

        Point(int x, int y) {
            this.x = x;
            this.y = y;
        }
    }

    record Line(Point from, Point to) {}

    public static void main(String[] args) {
        Point p = new Point(1, 2);
        Point q = p;
        Point r = new Point(1, 2);
        Line line = new Line(p, new Point(7, 7));
        q.x = 5;
        r = null;
        System.out.println(line.from().x + " " + r);
    }
}
