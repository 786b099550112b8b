/*
 * @test
 * @summary Maps and reductions over arrays use vectors, and give what scalar code gives, also where arrays overlap.
 * @run main/othervm Vectors
 * @run main/othervm -XX:UseAVX=2 Vectors
 * @run main/othervm -XX:UseAVX=0 Vectors
 */
import java.util.Arrays;
import java.util.Random;

public class Vectors {
    // @jit nodes StoreVector unless -XX:-UseSuperWord
    static void map(int[] a, int[] b, int n, int salt) {
        for (int i = 0; i < n; i++) a[i] = (a[i] * 5 + b[i]) ^ (a[i] >>> 7) ^ Integer.rotateLeft(b[i], salt) ^ i;
    }

    // @jit nodes StoreVector
    // @jit not nodes ConvertLanes
    static void bytes(byte[] a, byte[] b, int n) {
        for (int i = 0; i < n; i++) a[i] = (byte) ((a[i] ^ 0x35) + b[i]);
    }

    // @jit nodes ConvertLanes
    static void mixedWidths(byte[] a, char[] b, int[] c, int n) {
        for (int i = 0; i < n; i++) {
            b[i] = (char) ((a[i] & 0xff) * b[i] >>> 3);
            c[i] += b[i] - a[i];
        }
    }

    // Two longs fill a vector of 16 bytes, and two bytes are too few to store as one.
    static void narrowStore(byte[] a, long[] c, int n) {
        for (int i = 0; i < n; i++) a[i] = (byte) (c[i] >>> 9);
    }

    // @jit nodes StoreVector
    static void reals(float[] a, double[] b, int[] c, int n) {
        for (int i = 0; i < n; i++) {
            b[i] = Math.sqrt(Math.abs(b[i])) - a[i] / (double) c[i];
            a[i] = -a[i] * 0.5f + c[i];
        }
    }

    // @jit nodes Reduce >= 3 unless -XX:-UseSuperWord
    static int reductions(int[] a, int[] b, int n) {
        int sum = 7;
        int most = Integer.MIN_VALUE;
        int bits = 0;
        for (int i = 0; i < n; i++) {
            sum += a[i] * b[i];
            most = Math.max(most, a[i]);
            bits ^= b[i];
        }
        return sum + most + bits;
    }

    // @jit nodes Reduce
    static long conditionalSum(char[] a, int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            if (a[i] < 9000) sum += i;
        }
        return sum;
    }

    // @jit nodes AddInOrder
    // @jit not nodes Reduce
    static double orderedSum(int[] a, int n) {
        double sum = 0;
        for (int i = 0; i < n; i++) sum += a[i] / (double) (i * (i + 1) / 2 + 1);
        return sum;
    }

    // @jit nodes StoreVector
    static void shifted(int[] to, int[] from, int n, int distance) {
        for (int i = 20; i < n - 20; i++) to[i + distance] = from[i] + 1;
    }

    // @jit nodes StoreVector
    static void downwards(int[] to, int[] from, int n, int distance) {
        for (int i = n - 21; i >= 20; i--) to[i + distance] = from[i] - from[7];
    }

    // @jit nodes StoreVector
    static void testedLast(int[] a, int n) {
        int i = 0;
        do {
            a[i] += 3;
        } while (++i < n);
    }

    // @jit nodes Reduce
    static int countDigits(byte[] text, int n) {
        int count = 0;
        for (int i = 0; i < n; i++) if (text[i] >= '0' && text[i] <= '9') count++;
        return count;
    }

    static int counted;

    // @jit nodes Reduce
    static void countInField(double[] a, int n) {
        for (int i = 0; i < n; i++) counted += a[i] > 0 ? 1 : -2;
    }

    // @jit not nodes StoreVector
    static void prefixSums(int[] a, int n) {
        for (int i = 1; i < n; i++) a[i] += a[i - 1];
    }

    // @jit not nodes Reduce
    static int runningSum(int[] a, int[] b, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) b[i] = sum += a[i];
        return sum;
    }

    // @jit nodes StoreVector
    static void unrolledByHand(int[] a, int[] b, int n, int lead) {
        for (int i = 0; i < n - 12; i += 4) {
            a[i + lead] = a[i + lead] * 3 + b[i];
            a[i + lead + 1] = a[i + lead + 1] * 3 + b[i + 1];
            a[i + lead + 2] = 3 * a[i + lead + 2] + b[i + 2];
            a[i + lead + 3] = a[i + lead + 3] * 3 + b[i + 3];
        }
    }

    // @jit not nodes StoreVector
    static void nearlyUnrolled(int[] a, int[] b, int n) {
        for (int i = 0; i < n - 1; i += 2) {
            a[i] += b[i];
            a[i + 1] -= b[i + 1];
        }
        for (int i = 0; i < n - 1; i += 2) {
            b[i] = a[i] + i;
            b[i + 1] = a[i + 1] + i;
        }
    }

    public static void main(String[] args) {
        int length = 300;
        Random random = new Random(1);
        int[] a = random.ints(length).toArray();
        int[] b = random.ints(length).toArray();
        long[] words = random.longs(length).toArray();
        double[] doubles = random.doubles(length).toArray();
        float[] floats = new float[length];
        char[] letters = new char[length];
        byte[] small = new byte[length];
        byte[] noise = new byte[length];
        random.nextBytes(noise);
        Arrays.fill(letters, '\uabcd');
        long total = 0;
        for (int i = 0; i < 12_000; i++) {
            int n = i < 11_000 ? length - i % 7 : i % length;
            map(a, b, n, i);
            bytes(small, noise, n);
            mixedWidths(small, letters, b, n);
            narrowStore(small, words, n - 1);
            total += small[Math.max(n - 1, 0)];
            words[i % length] = total;
            reals(floats, doubles, a, n);
            shifted(a, i % 2 == 0 ? a : b, n, i % 41 - 20);
            downwards(b, i % 3 == 0 ? b : a, n, i % 41 - 20);
            unrolledByHand(a, i % 2 == 0 ? a : b, n, i % 9);
            nearlyUnrolled(a, b, n);
            testedLast(a, n);
            countInField(doubles, n);
            prefixSums(b, n);
            total += countDigits(small, n);
            total = total * 31 + reductions(a, b, n) + conditionalSum(letters, n) + runningSum(a, b, n / 2);
            total += Double.doubleToLongBits(orderedSum(a, n)) + letters[i % length] + Float.floatToIntBits(floats[i % length]);
        }
        System.out.println(total + " " + Arrays.hashCode(a) + " " + Arrays.hashCode(small) + " " + Arrays.hashCode(words));
        System.out.println(Arrays.hashCode(doubles) + " " + Arrays.hashCode(floats) + " " + counted);
    }
}
