/*
 * @test
 * @summary Pattern switches and record patterns pick the first matching case, cold and hot, and when a new type arrives late.
 * @requires jdk.version.major >= 21
 * @run main/othervm PatternSwitches
 */
import java.lang.invoke.*;
import java.lang.runtime.SwitchBootstraps;
import java.util.*;

public class PatternSwitches {
    sealed interface Shape permits Circle, Box, Group, Marker {}
    record Point(int x, int y) {}
    record Circle(Point centre, int radius) implements Shape {}
    record Box(Point low, Point high) implements Shape {}
    record Group(Shape first, Shape second) implements Shape {}
    enum Marker implements Shape { ORIGIN, CURSOR, HIDDEN { @Override public String toString() { return "hidden"; } } }
    record Pair<A, B>(A left, B right) {}
    record Wide(byte b, short s, char c, long l, float f, double d, boolean z, String text) {}

    record Fragile(int value) {
        @Override public int value() {
            if (value % 50_000 == 49_999) throw new IllegalStateException("accessor " + value);
            return value;
        }
    }

    static long area(Shape shape) {
        return switch (shape) {
            case Circle(Point centre, int radius) when radius == 0 -> centre.x();
            case Circle(var centre, var radius) -> 3L * radius * radius;
            case Box(Point(var x0, var y0), Point(var x1, var y1)) when x0 <= x1 && y0 <= y1 -> (long) (x1 - x0) * (y1 - y0);
            case Box box -> -1;
            case Group(Circle a, Circle b) when a.equals(b) -> area(a);
            case Group(Shape a, Shape b) -> area(a) + area(b);
            case Marker.ORIGIN -> 1;
            case Marker.CURSOR -> 2;
            case Marker.HIDDEN -> 0;
        };
    }

    static String describe(Object value) {
        return switch (value) {
            case null -> "null";
            case Integer i when i < 0 -> "negative";
            case Integer i -> "int";
            case String s when s.isEmpty() -> "empty";
            case CharSequence s -> "text of " + s.length();
            case int[] array -> "ints " + array.length;
            case String[] array -> "strings";
            case Object[] array -> "objects";
            case Pair(Pair(var a, var b), String s) -> "nested " + a + b + s;
            case Pair(Number a, Number b) -> "numbers";
            case Pair(var a, var b) -> "pair " + a + " " + b;
            case Wide(byte b, short s, char c, long l, float f, double d, boolean z, String t) -> "" + b + s + c + l + f + d + z + t;
            case Marker marker -> "marker " + marker;
            case Runnable task -> "task";
            default -> "other";
        };
    }

    static int constants(String word, Integer number, Character letter, Marker marker) {
        int a = switch (word) { case null -> 0; case "Aa", "BB" -> 1; case String s when s.length() > 3 -> 2; default -> 3; };
        int b = switch (number) { case 1, 2 -> 0; case 1000 -> 1; case Integer i when i % 2 == 0 -> 2; case Integer i -> 3; };
        int c = switch (letter) { case 'a' -> 0; case Character k when Character.isDigit(k) -> 1; case null, default -> 2; };
        int d = switch (marker) { case CURSOR -> 0; case Marker m when m.ordinal() == 0 -> 1; case Marker m -> 2; };
        return a * 1000 + b * 100 + c * 10 + d;
    }

    static int guardsRun;

    static boolean counted(boolean result) {
        guardsRun++;
        return result;
    }

    /** A guard that fails makes the switch go on from the next case. */
    static int restarts(Number n) {
        return switch (n) {
            case Integer i when counted(i % 2 == 0) -> 2;
            case Long l when counted(l > 0) -> 64;
            case Integer i when counted(i % 3 == 0) -> 3;
            case Number any when counted(any.intValue() % 5 == 0) -> 5;
            default -> 1;
        };
    }

    static Shape shape(int i, int kinds) {
        Point p = new Point(i % 17, i % 11);
        return switch (i % kinds) {
            case 0 -> new Circle(p, i % 9);
            case 1 -> new Box(p, new Point(12, 8));
            case 2 -> new Group(new Circle(p, 2), new Circle(p, 2 + i % 2));
            case 3 -> Marker.values()[i % 3];
            default -> new Group(shape(i / 2, 4), shape(i / 3, 4));
        };
    }

    static void failure(String label, Runnable action) {
        try {
            action.run();
            System.out.println(label + ": returned");
        } catch (RuntimeException e) {
            System.out.println(label + ": " + e.getClass().getSimpleName());
        }
    }

    public static void main(String[] args) throws Throwable {
        Object[] values = {null, -4, 9, "", "four", new StringBuilder("ab"), new int[3], new String[0], new int[1][1], 2.5, Marker.HIDDEN,
                new Pair<>(new Pair<>(1, 'x'), "y"), new Pair<>(1L, 2f), new Pair<>(null, 3), new Pair<>(new Pair<>(1, 2), null), (Runnable) () -> {},
                new Wide((byte) -1, (short) 2, 'c', 1L << 40, 0.5f, -0.0, true, null)};
        for (Object value : values) System.out.println(describe(value));
        long hash = 0;
        for (int i = 0; i < 60_000; i++) hash = hash * 31 + describe(values[i % (i < 50_000 ? 5 : values.length)]).hashCode();
        System.out.println("descriptions " + hash);

        for (int kinds = 1; kinds <= 5; kinds++) {
            long sum = 0;
            for (int i = 0; i < 100_000; i++) sum += area(shape(i, kinds));
            System.out.println("area with " + kinds + " kinds " + sum);
        }
        failure("null selector", () -> area(null));
        failure("null component", () -> area(new Group(Marker.ORIGIN, null)));
        failure("null for a nested pattern", () -> area(new Box(null, null)));

        String[] words = {"Aa", "BB", "C#", "longer", null};
        Integer[] numbers = {1, 2, 1000, 1002, 7, -3, 4};
        Character[] letters = {'a', '7', 'z', null};
        TreeMap<Integer, Integer> counts = new TreeMap<>();
        for (int i = 0; i < 84_000; i++) counts.merge(constants(words[i % 5], numbers[i % 7], letters[i % 4], Marker.values()[i % 3]), 1, Integer::sum);
        System.out.println("constants " + counts.size() + " " + counts.firstEntry() + " " + counts.lastEntry() + " " + counts.toString().hashCode());

        long product = 0;
        for (int i = 0; i < 200_000; i++) product = product * 7 + restarts(i % 1000 == 999 ? (Number) (long) (i - 150_000) : (Number) i);
        System.out.println("restarts " + product + ", guards " + guardsRun);

        long sum = 0;
        for (int i = 0; i < 150_000; i++) {
            Object value = new Pair<>(new Fragile(i), "tail");
            try {
                if (value instanceof Pair(Fragile(int n), String tail) && n > 10) sum += n + tail.length();
            } catch (MatchException e) {
                System.out.println("MatchException from " + e.getCause().getMessage());
            }
        }
        System.out.println("instanceof " + sum);

        MethodHandle site = SwitchBootstraps.typeSwitch(MethodHandles.lookup(), "typeSwitch", MethodType.methodType(int.class, Object.class, int.class),
                "x", 7, String.class, Number.class, Comparable.class).dynamicInvoker();
        for (Object value : new Object[] {"x", "y", 7, 8L, 'q', new Object(), null}) {
            List<Integer> found = new ArrayList<>();
            for (int from = 0; from <= 5; from++) found.add((int) site.invokeExact(value, from));
            System.out.println("bootstrap " + found);
        }
    }
}
