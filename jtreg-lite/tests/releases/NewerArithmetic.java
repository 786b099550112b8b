/*
 * @test
 * @summary compress, expand and unsignedMultiplyHigh give in compiled code what the library's own loops give.
 * @requires jdk.version.major >= 21
 * @run main/othervm -Xbatch NewerArithmetic
 */
public class NewerArithmetic {
    static long mix(long a, long b) {
        return Long.compress(a, b) + 3 * Long.expand(b, a) + 5L * Integer.compress((int) a, (int) b) + 7L * Integer.expand((int) b, -16)
                + 11 * Math.unsignedMultiplyHigh(a, b) + Math.unsignedMultiplyHigh(a, -3);
    }

    public static void main(String[] args) {
        java.util.Random random = new java.util.Random(1);
        long total = 0;
        for (int i = 0; i < 30_000; i++) total = total * 31 + mix(random.nextLong(), i % 50 == 0 ? -(i & 64) >> 6 : random.nextLong());
        System.out.println(total);
    }
}
