import java.util.Random;

/** Element-wise loops and reductions over int, long, float and byte arrays that fit in cache: all vectorizable. */
public class ArrayKernels {
    static final int LENGTH = 2_000;
    static final int PASSES = 80_000;

    static void scramble(int[] values, int[] keys, int salt) {
        for (int i = 0; i < values.length; i++) {
            values[i] = (values[i] * 5 + keys[i]) ^ (values[i] >>> 7) ^ salt;
        }
    }

    static int dot(int[] a, int[] b) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    static void blend(float[] target, float[] source, float weight) {
        for (int i = 0; i < target.length; i++) {
            target[i] = target[i] * 0.75f + source[i] * weight;
        }
    }

    static void addBytes(byte[] target, byte[] source) {
        for (int i = 0; i < target.length; i++) {
            target[i] = (byte) ((target[i] ^ 0x35) + source[i]);
        }
    }

    static void shiftAndAdd(long[] values, long addend) {
        for (int i = 0; i < values.length; i++) {
            values[i] = (values[i] ^ (values[i] << 3)) + addend;
        }
    }

    static long round() {
        Random random = new Random(3);
        int[] values = random.ints(LENGTH).toArray();
        int[] keys = random.ints(LENGTH).toArray();
        long[] words = random.longs(LENGTH).toArray();
        byte[] bytes = new byte[LENGTH];
        byte[] increments = new byte[LENGTH];
        random.nextBytes(increments);
        float[] average = new float[LENGTH];
        float[] signal = new float[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            signal[i] = 1 + random.nextFloat();
        }

        long sum = 0;
        for (int pass = 0; pass < PASSES; pass++) {
            scramble(values, keys, pass);
            blend(average, signal, 1 + pass % 7);
            addBytes(bytes, increments);
            shiftAndAdd(words, pass);
            int probe = pass % LENGTH;
            sum = sum * 31 + dot(values, keys) + Float.floatToIntBits(average[probe]) + bytes[probe] + words[probe];
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.run(args, ArrayKernels::round);
    }
}
