/*
 * @test
 * @summary A loop whose stride is a variable is unrolled, and makes the same trips next to the ends of the ints.
 */
public class UnrolledStrides {
    // @jit nodes StoreElement = 5 unless -XX:DisablePass=unroll
    static void mark(byte[] marks, int first, int stride) {
        for (int i = first; i < marks.length; i += stride) marks[i] = (byte) stride;
    }

    // @jit nodes Xor = 5 unless -XX:DisablePass=unroll
    static long up(int from, int end, int stride) {
        long hash = 0;
        for (int i = from; i < end; i += stride) hash = hash * 33 ^ i;
        return hash;
    }

    // @jit nodes Xor = 5 unless -XX:DisablePass=unroll
    static long down(int from, int end, int stride) {
        long hash = 0;
        for (int i = from; i > end; i += stride) hash = hash * 33 ^ i;
        return hash;
    }

    public static void main(String[] args) {
        byte[] marks = new byte[300];
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            mark(marks, i % 5, 1 + i % 7);
            sum += up(i, i + 200, 1 + i % 7) + down(i, -200 + i, -1 - i % 7) + marks[i % 300];
        }
        System.out.println(sum);
        for (int stride : new int[] {1, 5, 99, 100, 1 << 29, 1 << 30}) {
            for (int length = 0; length < 9; length++) {
                mark(marks, 295 - length, stride);
                int span = length * Math.min(stride, 100);
                sum = sum * 31 + java.util.Arrays.hashCode(marks) + up(Integer.MIN_VALUE, Integer.MIN_VALUE + span, stride);
                sum = sum * 31 + down(Integer.MAX_VALUE, Integer.MAX_VALUE - span, -stride) + up(-span, span, stride);
            }
            System.out.println(sum);
        }
    }
}
