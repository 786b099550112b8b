/** Three objects that need no heap. `minispot-explain versus examples/Escapes.java` shows which VM sees that. */
public class Escapes {
    record Point(int x, int y) {}

    static Point sample;

    static int never(int i) {
        Point point = new Point(i, i + 1);
        return point.x() * point.y();
    }

    static int rarely(int i) {
        Point point = new Point(i, i + 1);
        if (i % 100 == 0) sample = point;
        return point.x() * point.y();
    }

    static int indexed(int i) {
        int[] counts = new int[8];
        counts[i & 7] += i;
        return counts[i >> 3 & 7];
    }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 50_000_000; i++) sum += never(i) + rarely(i) + indexed(i);
        System.out.println("sum " + sum);
    }
}
