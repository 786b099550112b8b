/*
 * @test
 * @summary A profile keeps the classes that are common, and an inlined method knows what its own caller passes.
 */
public class TypeProfiles {
    interface Shape {
        int sides();
    }

    record Dot() implements Shape { public int sides() { return 0; } }
    record Line() implements Shape { public int sides() { return 1; } }
    record Angle() implements Shape { public int sides() { return 2; } }
    record Triangle() implements Shape { public int sides() { return 3; } }
    record Square() implements Shape { public int sides() { return 4; } }
    record Pentagon() implements Shape { public int sides() { return 5; } }
    record Hexagon() implements Shape { public int sides() { return 6; } }

    static final Shape[] SHAPES = {new Dot(), new Line(), new Angle(), new Triangle(), new Square(), new Pentagon(), new Hexagon()};

    // Six other classes come first.
    // @jit inlined Hexagon::sides
    // @jit not inlined Dot::sides
    static int commonLate(Shape shape) { return shape.sides(); }

    // @jit not nodes Call
    // @jit deoptimized bimorphic = 1
    static int threeClasses(Shape shape) { return shape.sides(); }

    // Both are too large for C1 to inline, and see all classes.
    static int weight(Shape shape, int n) { return n * n + 3 * n + shape.sides() * (n ^ 5); }
    static int kind(Object thing, int n) { return thing instanceof Dot ? n : thing instanceof Square ? n + 1 : thing instanceof Line ? 3 * n : 7; }
    static int passOn(Shape shape, int n) { return weight(shape, n + 1) - weight(shape, n - 1); }

    // @jit dontinline
    static int pollute(Shape shape, int n) { return passOn(shape, n) + kind(shape, n); }

    // @jit not nodes Call unless -XX:DisablePass=argument-profiles
    // @jit deoptimized speculate_class_check = 1
    static int alwaysSquares(Shape shape, int n) { return passOn(shape, n); }

    // The other caller's lost bet does not stop this one.
    // @jit nodes HasType = 1 unless -XX:DisablePass=argument-profiles
    // @jit not deoptimized
    static int alwaysLines(Shape shape, int n) { return kind(shape, n) + passOn(shape, n); }

    static final class Holder {
        Shape shape;

        // Too large for C1 to inline, and sees three classes.
        int weight(int n) { return n * n + 3 * n + shape.sides() * (n ^ 5); }
    }

    // @jit dontinline
    static int weightOfAny(Holder holder, int n) { return holder.weight(n); }

    // The profile's classes are not tried, since the field's turns out to be known.
    // @jit inlined Pentagon::sides
    // @jit not inlined Dot::sides
    static int weightOfFresh(int n) {
        Holder holder = new Holder();
        holder.shape = new Pentagon();
        return holder.weight(n);
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            total += commonLate(SHAPES[i < 600 ? i % 6 : 6]) + threeClasses(SHAPES[i % 3]);
            Holder holder = new Holder();
            holder.shape = SHAPES[i % 2];
            total += weightOfAny(holder, i) + weightOfFresh(i);
            total += pollute(SHAPES[i % 7], i) + alwaysSquares(SHAPES[4], i);
        }
        total += threeClasses(SHAPES[5]);
        for (int i = 0; i < 20_000; i++) total += alwaysSquares(SHAPES[i % 7], i) + alwaysLines(SHAPES[1], i);
        System.out.println(total);
    }
}
