/*
 * @test
 * @summary Math's exact methods and its extremes of reals are single operations, and those and bit counts go into vectors.
 * @comment HotSpot 25 drops the messages of overflows whenever its C2 has compiled them in time.
 * @run main/othervm -XX:-OmitStackTraceInFastThrow ExtremesAndOverflows
 * @run main/othervm -XX:-OmitStackTraceInFastThrow -XX:UseAVX=0 ExtremesAndOverflows
 */
import java.util.Arrays;
import java.util.Random;
import java.util.function.LongSupplier;

public class ExtremesAndOverflows {
    // @jit nodes Overflows = 3 unless -XX:DisablePass=intrinsics
    static int exactInts(int a, int b) { return Math.addExact(a, b) ^ Math.subtractExact(a, 7) ^ Math.multiplyExact(b, a); }

    // @jit nodes Overflows = 3
    static long exactLongs(long a, long b, int c) { return Math.addExact(a, b) ^ Math.subtractExact(9, b) ^ Math.multiplyExact(a, c); }

    // @jit nodes Overflows = 3
    static int sameOperands(int a, int b) { return Math.addExact(a, b) ^ Math.subtractExact(a, b) ^ Math.multiplyExact(a, b); }

    // @jit not nodes Overflows
    static int cannotOverflow(int a, int b) { return Math.multiplyExact((byte) a, Math.addExact((char) b, 5)); }

    // @jit nodes RealMin,RealMax = 2 unless -XX:DisablePass=intrinsics
    static double clamp(double x, double low, double high) { return Math.min(Math.max(x, low), high); }

    // @jit nodes StoreVector >= 2 unless -XX:-UseSuperWord
    static void extremes(double[] a, double[] b, double[] least, double[] most) {
        for (int i = 0; i < a.length; i++) least[i] = Math.min(a[i], b[i]);
        for (int i = 0; i < a.length; i++) most[i] = Math.max(a[i], b[i]);
    }

    // @jit nodes StoreVector
    static void againstZeros(float[] from, float[][] to) {
        float[] a = to[0], b = to[1], c = to[2], d = to[3];
        for (int i = 0; i < from.length; i++) a[i] = Math.max(from[i], 0f);
        for (int i = 0; i < from.length; i++) b[i] = Math.max(-0f, from[i]);
        for (int i = 0; i < from.length; i++) c[i] = Math.min(from[i], 0f);
        for (int i = 0; i < from.length; i++) d[i] = Math.min(from[i], -0f);
    }

    // @jit nodes StoreVector
    // @jit nodes Reduce
    static int bitCounts(int[] ints, long[] longs, int[] counts) {
        for (int i = 0; i < ints.length; i++) counts[i] = Integer.bitCount(ints[i]);
        int sum = 0;
        for (long each : longs) sum += Long.bitCount(each);
        return sum;
    }

    // @jit nodes StoreVector >= 4 unless -XX:-UseSuperWord
    static void truncations(float[] floats, double[] doubles, int[][] ints, short[] shorts, long[] longs) {
        int[] a = ints[0], b = ints[1];
        for (int i = 0; i < floats.length; i++) a[i] = (int) floats[i];
        for (int i = 0; i < doubles.length; i++) b[i] = (int) doubles[i];
        for (int i = 0; i < floats.length; i++) shorts[i] = (short) floats[i];
        for (int i = 0; i < longs.length; i++) longs[i] = Math.max(Math.abs(longs[i] - a[i]) >> 1, -5);
    }

    static long casts() {
        double[] samples = {Double.NaN, 0x1p31, -0x1p31, 0x1p31 - 0.5, -0x1p31 - 1, 1e30, -1e30, -0.9, 65537.5, Double.POSITIVE_INFINITY, 7};
        float[] floats = new float[64];
        double[] doubles = new double[64];
        int[][] ints = new int[2][64];
        short[] shorts = new short[64];
        long[] longs = new long[64];
        for (int i = 0; i < 64; i++) floats[i] = (float) (doubles[i] = samples[i % samples.length]);
        for (int i = 0; i < 20_000; i++) truncations(floats, doubles, ints, shorts, longs);
        return Arrays.deepHashCode(new Object[] {ints, shorts, longs});
    }

    static long attempt(LongSupplier operation) {
        try {
            return operation.getAsLong();
        } catch (ArithmeticException e) {
            return e.getMessage().hashCode();
        }
    }

    public static void main(String[] args) {
        System.out.println(casts());
        double[] odd = {0.0, -0.0, Double.NaN, 1.5, -1.5, 0.3, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE};
        int count = odd.length * odd.length;
        double[] a = new double[count], b = new double[count], least = new double[count], most = new double[count];
        float[] floats = new float[count];
        float[][] raised = new float[4][count];
        for (int i = 0; i < count; i++) floats[i] = (float) (a[i] = odd[i % odd.length]);
        Arrays.setAll(b, i -> odd[i / odd.length]);
        int[] ints = new Random(1).ints(count).toArray(), counts = new int[count];
        long[] longs = new Random(2).longs(count).toArray();
        longs[40] = ints[40] = -1;
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            total += exactInts(i, 9 - i) + sameOperands(i, 9 - i) + exactLongs(i, -i, i) + cannotOverflow((byte) i, (char) -i);
            total += Double.doubleToLongBits(clamp(a[i % count], b[i % count], odd[i % 7])) + bitCounts(ints, longs, counts);
            extremes(a, b, least, most);
            againstZeros(floats, raised);
        }
        for (int i = 0; i < count; i++) total = total * 31 + Double.doubleToRawLongBits(least[i]) * 7 + Double.doubleToRawLongBits(most[i]);
        System.out.println(total + " " + Arrays.deepHashCode(raised) + " " + Arrays.hashCode(counts));
        long[] edges = {0, -1, 46_341, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE};
        total += attempt(() -> sameOperands(46_341, 46_341));  // only the product overflows
        for (long x : edges) {
            for (long y : edges) total = total * 31 + attempt(() -> exactInts((int) x, (int) y)) + attempt(() -> exactLongs(x, y, (int) y));
        }
        System.out.println(total);
    }
}
