import java.util.*;

/** Renders spheres and a floor with immutable vectors: short-lived objects, small methods and doubles. */
public class PathTracer {
    record Vector(double x, double y, double z) {
        Vector plus(Vector other) {
            return new Vector(x + other.x, y + other.y, z + other.z);
        }

        Vector minus(Vector other) {
            return new Vector(x - other.x, y - other.y, z - other.z);
        }

        Vector times(double factor) {
            return new Vector(x * factor, y * factor, z * factor);
        }

        double dot(Vector other) {
            return x * other.x + y * other.y + z * other.z;
        }

        Vector unit() {
            return times(1 / Math.sqrt(dot(this)));
        }
    }

    interface Shape {
        /** How far along the ray it is hit; not positive for a miss. */
        double distance(Vector origin, Vector direction);

        Vector normalAt(Vector point);

        double shine();
    }

    record Sphere(Vector centre, double radius, double shine) implements Shape {
        @Override public double distance(Vector origin, Vector direction) {
            Vector towards = centre.minus(origin);
            double along = towards.dot(direction), inside = radius * radius - towards.dot(towards) + along * along;
            return inside < 0 ? -1 : along - Math.sqrt(inside);
        }

        @Override public Vector normalAt(Vector point) {
            return point.minus(centre).times(1 / radius);
        }
    }

    record Floor(double shine) implements Shape {
        @Override public double distance(Vector origin, Vector direction) {
            return direction.y() < 0 ? -origin.y() / direction.y() : -1;
        }

        @Override public Vector normalAt(Vector point) {
            return new Vector(0, 1, 0);
        }
    }

    static final Vector SUN = new Vector(1, 3, -1).unit();
    static final List<Shape> scene = new ArrayList<>();

    static double brightness(Vector origin, Vector direction, int bounces) {
        Shape hit = null;
        double nearest = Double.POSITIVE_INFINITY;
        for (Shape shape : scene) {
            double distance = shape.distance(origin, direction);
            if (distance > 1e-6 && distance < nearest) {
                nearest = distance;
                hit = shape;
            }
        }
        if (hit == null) return Math.max(0, direction.dot(SUN));
        if (bounces == 0) return 0;
        Vector point = origin.plus(direction.times(nearest)), normal = hit.normalAt(point);
        Vector mirrored = direction.minus(normal.times(2 * direction.dot(normal)));
        return (1 - hit.shine()) * Math.max(0, normal.dot(SUN)) * brightness(point, SUN, 0)
                + hit.shine() * brightness(point, mirrored, bounces - 1);
    }

    public static void main(String[] args) {
        scene.add(new Floor(0.2));
        for (int i = 0; i < 9; i++) scene.add(new Sphere(new Vector(i % 3 * 2.2 - 2.2, 1, 5 + i / 3 * 2.5), 1, i / 10.0));
        int side = 140, hash = 0;
        for (int y = 0; y < side; y++) {
            for (int x = 0; x < side; x++) {
                Vector direction = new Vector((double) x / side - 0.5, 0.2 - (double) y / side, 1).unit();
                hash = hash * 31 + (int) (255 * brightness(new Vector(0, 3, -1), direction, 4));
            }
        }
        System.out.println("image " + hash);
    }
}
