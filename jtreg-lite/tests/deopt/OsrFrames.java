/*
 * @test
 * @summary Frames entered by on-stack replacement deoptimize with objects made before and inside the loop, then enter compiled code again.
 * @key stress
 * @run main/othervm -Xbatch OsrFrames
 */
public class OsrFrames {
    static final class Point { long x; double y; Point(long x, double y) { this.x = x; this.y = y; } }

    // @jit rematerialized Point >= 2 unless -XX:-DoEscapeAnalysis
    static long temporaries(int count) {
        Point total = new Point(0, 0), alias = total;
        float drift = 0;
        for (int i = 0; i < count; i++) {
            Point step = new Point(i * 3L, i * 0.5), same = step;
            step.x ^= total.x & 0xFF;
            if (i == 300_000) System.out.println("first trap step=" + same.x + "," + same.y + " total=" + alias.x + " same=" + (same == step));
            if (i == 700_000) { same.x = -1; System.out.println("second trap step=" + step.x + " total=" + alias.y + " drift=" + drift); }
            total.x += step.x; total.y += step.y; drift += 0.25f;
        }
        return alias.x + (long) alias.y;
    }

    // @jit rematerialized Point
    // @jit relocked
    static long underLocks(Object real, int count) {
        Point local = new Point(1, 0);
        synchronized (real) {
            synchronized (local) {
                for (int i = 0; i < count; i++) {
                    Point p = new Point(i, 0);
                    synchronized (p) {
                        if (i == 400_000) System.out.println("locks " + Thread.holdsLock(real) + " " + Thread.holdsLock(local) + " " + Thread.holdsLock(p) + " p=" + p.x);
                        local.x = local.x * 31 + p.x;
                    }
                }
            }
            System.out.println("local released: " + !Thread.holdsLock(local));
        }
        return local.x;
    }

    // @jit rematerialized int[] >= 2
    static long nested(int[] table) {
        long sum = 0;
        for (int row = 0; row < 5; row++) {
            int[] range = {row * 1000, 0};
            for (int i = 0; i < 150_000; i++) {
                int[] pair = {i & 7, row};
                try {
                    sum += table[pair[0] + (pair[1] >> 2) * (i >> 17)];
                } catch (ArrayIndexOutOfBoundsException e) {
                    if (range[1]++ == 0) System.out.println("out of range at row " + pair[1] + " i " + i + " pair " + pair[0] + " sum " + sum);
                    if (range[1] == 50) break;
                }
            }
            sum += range[0] + range[1];
        }
        return sum;
    }

    public static void main(String[] args) {
        System.out.println("temporaries " + temporaries(1_000_000));
        Object real = new Object();
        System.out.println("under locks " + underLocks(real, 600_000) + " real held=" + Thread.holdsLock(real));
        System.out.println("nested " + nested(new int[] {3, 1, 4, 1, 5, 9, 2, 6}));
    }
}
