import java.util.ArrayList;
import java.util.List;

/** A ray tracer written with immutable vectors: many short-lived objects, some merged or passed to recursive calls. */
public class RayTracer {
    static final int WIDTH = 720;
    static final int HEIGHT = 540;
    static final int BOUNCES = 3;
    static final double EPSILON = 1e-6;

    record Vec(double x, double y, double z) {
        Vec plus(Vec v) { return new Vec(x + v.x, y + v.y, z + v.z); }
        Vec minus(Vec v) { return new Vec(x - v.x, y - v.y, z - v.z); }
        Vec times(double k) { return new Vec(x * k, y * k, z * k); }
        double dot(Vec v) { return x * v.x + y * v.y + z * v.z; }
        Vec unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    record Ray(Vec origin, Vec direction) {
        Vec at(double distance) { return origin.plus(direction.times(distance)); }
    }

    record Hit(Shape shape, double distance) {}

    interface Shape {
        /** The distance along the ray to the surface; not positive for a miss. */
        double distance(Ray ray);
        Vec normal(Vec point);
        Vec color(Vec point);
        double shine();
    }

    record Sphere(Vec center, double radius, Vec paint, double shine) implements Shape {
        public double distance(Ray ray) {
            Vec offset = center.minus(ray.origin());
            double along = offset.dot(ray.direction());
            double discriminant = along * along - offset.dot(offset) + radius * radius;
            return discriminant < 0 ? -1 : along - Math.sqrt(discriminant);
        }

        public Vec normal(Vec point) { return point.minus(center).times(1 / radius); }
        public Vec color(Vec point) { return paint; }
    }

    record Floor(double height, double shine) implements Shape {
        public double distance(Ray ray) {
            double slope = ray.direction().y();
            return slope < 0 ? (height - ray.origin().y()) / slope : -1;
        }

        public Vec normal(Vec point) { return new Vec(0, 1, 0); }

        public Vec color(Vec point) {
            long tile = (long) Math.floor(point.x()) + (long) Math.floor(point.z());
            return tile % 2 == 0 ? new Vec(0.9, 0.9, 0.9) : new Vec(0.2, 0.2, 0.3);
        }
    }

    record Scene(List<Shape> shapes, List<Vec> lights) {
        Hit nearest(Ray ray) {
            Hit best = null;
            for (Shape shape : shapes) {
                double distance = shape.distance(ray);
                if (distance > EPSILON && (best == null || distance < best.distance())) {
                    best = new Hit(shape, distance);
                }
            }
            return best;
        }

        double brightness(Vec point, Vec normal) {
            double total = 0.1;
            for (Vec light : lights) {
                Vec toLight = light.minus(point).unit();
                double facing = normal.dot(toLight);
                if (facing > 0 && nearest(new Ray(point, toLight)) == null) {
                    total += 0.5 * facing;
                }
            }
            return total;
        }

        Vec trace(Ray ray, int bounces) {
            Hit hit = nearest(ray);
            if (hit == null) {
                return new Vec(0.4, 0.6, 0.9).times(1 - 0.5 * ray.direction().y());
            }
            Shape shape = hit.shape();
            Vec point = ray.at(hit.distance());
            Vec normal = shape.normal(point);
            Vec color = shape.color(point).times(brightness(point, normal));
            if (bounces > 0 && shape.shine() > 0) {
                Vec mirrored = ray.direction().minus(normal.times(2 * normal.dot(ray.direction())));
                color = color.plus(trace(new Ray(point, mirrored), bounces - 1).times(shape.shine()));
            }
            return color;
        }
    }

    static Scene buildScene() {
        List<Shape> shapes = new ArrayList<>();
        shapes.add(new Floor(-1, 0.2));
        for (int i = 0; i < 9; i++) {
            Vec center = new Vec(2.2 * (i % 3 - 1), 0.2 * (i % 2), 4 + 2.0 * (i / 3));
            Vec paint = new Vec(0.1 * i, 0.8 - 0.07 * i, 0.3 * (i % 4));
            shapes.add(new Sphere(center, 0.6 + 0.04 * i, paint, 0.25 * (i % 3)));
        }
        return new Scene(shapes, List.of(new Vec(-6, 8, -2), new Vec(5, 6, 1)));
    }

    static int channel(double intensity) {
        return (int) (255 * Math.min(1, Math.max(0, intensity)));
    }

    static int pixel(Scene scene, int column, int row) {
        Vec direction = new Vec((column - WIDTH / 2.0) / HEIGHT, (HEIGHT / 3.0 - row) / HEIGHT, 1).unit();
        Vec color = scene.trace(new Ray(new Vec(0, 1.5, -1), direction), BOUNCES);
        return channel(color.x()) << 16 | channel(color.y()) << 8 | channel(color.z());
    }

    static long round() {
        Scene scene = buildScene();
        long sum = 0;
        for (int row = 0; row < HEIGHT; row++) {
            for (int column = 0; column < WIDTH; column++) {
                sum = sum * 31 + pixel(scene, column, row);
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, RayTracer::round);
    }
}
